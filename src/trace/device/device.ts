import { IDENTITY, type Mat4, mat4 } from '../../core/math.ts';
import { hasAlpha } from './pixel-formats.ts';
import {
  INITIAL_RENDER,
  initialStage,
  OTHER_STATE,
  RENDER_STATES,
  Render,
  STAGE_COUNT,
  STAGE_STATES,
  StageState,
  type StateInfo,
  type StateValues,
  TextureOp,
} from './states.ts';
import type { DeviceViewport, DrawState } from './steps.ts';
import type { DirectDrawSurface } from './surface.ts';

/** State is kept in groups of slots, so that a state block is one map. Groups 0 to 7 are the texture stages. */
const Group = { Render: 8, Transforms: 9, Viewport: 10, ClipPlanes: 11, Textures: 12 } as const;
const GROUP_SLOTS = 256;
const Transform = { World: 1, View: 2, Projection: 3 } as const;
const CLIP_PLANE_COUNT = 32;
const BlockType = { All: 1, Pixel: 2 } as const;

/** The values of some slots, by `GROUP_SLOTS` times the group plus the slot. */
type Block = Map<number, unknown>;

/** The state of an `IDirect3DDevice7`, which lasts from frame to frame. */
export class Device {
  /** Null if the recording does not show where it came from. */
  target: DirectDrawSurface | null;
  readonly #groups: unknown[][];
  /** Whether a draw holds the group as it is, so that it must be copied before it changes. */
  readonly #isShared: boolean[];
  readonly #blocks = new Map<number, Block>();
  #openBlock: Block | null = null;

  constructor(target: DirectDrawSurface | null) {
    this.target = target;
    this.#groups = [
      ...Array.from({ length: STAGE_COUNT }, (_, stage) => [...initialStage(stage)]),
      INITIAL_RENDER.with(Render.ZENABLE, Number(!target || target.depthBuffer !== null)),
      Array(1 + Transform.Projection).fill(IDENTITY),
      [target?.width ? wholeViewport(target) : null],
      Array(CLIP_PLANE_COUNT).fill([0, 0, 0, 0]),
      Array(STAGE_COUNT).fill(null),
    ];
    this.#isShared = this.#groups.map(() => false);
  }

  setRenderState(state: number, value: number): void {
    if (state > OTHER_STATE && state < RENDER_STATES.length) this.#set(Group.Render, state, value | 0);
    else this.#set(Group.Render, OTHER_STATE, 1);
  }

  setStageState(stage: number, state: number, value: number): void {
    if (stage >= STAGE_COUNT) return;
    if (state > OTHER_STATE && state < STAGE_STATES.length) this.#set(stage, state, value | 0);
    else this.#set(stage, OTHER_STATE, 1);
    if (state !== StageState.ADDRESS) return;
    this.#set(stage, StageState.ADDRESSU, value | 0);
    this.#set(stage, StageState.ADDRESSV, value | 0);
  }

  /** The other matrices act only under `VERTEXBLEND` or `TEXTURETRANSFORMFLAGS`, which are counted. */
  setTransform(type: number, matrix: Mat4): void {
    if (type <= Transform.Projection) this.#set(Group.Transforms, type, matrix);
  }

  multiplyTransform(type: number, matrix: Mat4): void {
    const current = this.#groups[Group.Transforms][type] as Mat4 | undefined;
    if (current) this.setTransform(type, Array.from(mat4.multiply(current, matrix), Math.fround));
  }

  get viewport(): DeviceViewport {
    // A device whose target had no size yet starts with all of it too.
    return (this.#groups[Group.Viewport][0] as DeviceViewport | null) ?? wholeViewport(this.target);
  }

  setViewport(viewport: DeviceViewport): void {
    this.#set(Group.Viewport, 0, viewport);
  }

  setClipPlane(index: number, plane: readonly number[]): void {
    if (index < CLIP_PLANE_COUNT) this.#set(Group.ClipPlanes, index, plane);
  }

  setTexture(stage: number, texture: Pick<DirectDrawSurface, 'snapshot'> | null): void {
    if (stage < STAGE_COUNT) this.#set(Group.Textures, stage, texture);
  }

  get blockCount(): number {
    return this.#blocks.size;
  }

  get hasOpenBlock(): boolean {
    return this.#openBlock !== null;
  }

  beginBlock(): void {
    this.#openBlock = new Map();
  }

  endBlock(handle: number): void {
    if (this.#openBlock) this.#blocks.set(handle, this.#openBlock);
    this.#openBlock = null;
  }

  createBlock(type: number, handle: number): void {
    const part = type === BlockType.Pixel ? 'pixel' : 'vertex';
    const holds = (info: StateInfo | undefined): boolean =>
      type === BlockType.All || info?.blocks === part || info?.blocks === 'both';
    const block: Block = new Map();
    for (const [group, values] of this.#groups.entries()) {
      const table = group < STAGE_COUNT ? STAGE_STATES : group === Group.Render ? RENDER_STATES : [];
      for (const [slot, value] of values.entries()) {
        if (holds(table[slot])) block.set(GROUP_SLOTS * group + slot, value);
      }
    }
    this.#blocks.set(handle, block);
  }

  captureBlock(handle: number): void {
    const block = this.#blocks.get(handle);
    for (const key of block?.keys() ?? []) {
      block?.set(key, this.#groups[Math.floor(key / GROUP_SLOTS)][key % GROUP_SLOTS]);
    }
  }

  /** False if the recording does not hold the block. */
  applyBlock(handle: number): boolean {
    this.#blocks.get(handle)?.forEach((value, key) => {
      this.#set(Math.floor(key / GROUP_SLOTS), key % GROUP_SLOTS, value);
    });
    return this.#blocks.has(handle);
  }

  deleteBlock(handle: number): void {
    this.#blocks.delete(handle);
  }

  /** What a draw at this moment uses. No later call changes it. */
  snapshot(): DrawState {
    const stages: DrawState['stages'][number][] = [];
    for (let stage = 0; stage < STAGE_COUNT; stage++) {
      if (this.#groups[stage][StageState.COLOROP] === TextureOp.Disable) break;
      const surface = this.#groups[Group.Textures][stage] as DirectDrawSurface | null;
      stages.push({ values: this.#share(stage) as StateValues, texture: surface?.snapshot() ?? null });
    }
    const render = this.#share(Group.Render) as StateValues;
    const transforms = this.#groups[Group.Transforms] as Mat4[];
    const planes = this.#groups[Group.ClipPlanes] as number[][];
    const planeBits = render[Render.CLIPPLANEENABLE];
    return {
      render,
      stages,
      world: transforms[Transform.World],
      view: transforms[Transform.View],
      projection: transforms[Transform.Projection],
      viewport: this.viewport,
      clipPlanes: planeBits === 0 ? NO_PLANES : planes.filter((_, index) => planeBits & (1 << index)),
      hasDepthBuffer: Boolean(this.target?.depthBuffer),
      hasTargetAlpha: this.target !== null && hasAlpha(this.target.format),
    };
  }

  #share(group: number): readonly unknown[] {
    this.#isShared[group] = true;
    return this.#groups[group];
  }

  #set(group: number, slot: number, value: unknown): void {
    if (this.#openBlock) {
      this.#openBlock.set(GROUP_SLOTS * group + slot, value);
    } else if (this.#groups[group][slot] !== value) {
      if (this.#isShared[group]) this.#groups[group] = this.#groups[group].slice();
      this.#isShared[group] = false;
      this.#groups[group][slot] = value;
    }
  }
}

const NO_PLANES: DrawState['clipPlanes'] = [];

function wholeViewport(target: DirectDrawSurface | null): DeviceViewport {
  return { rect: target?.rect ?? [0, 0, 0, 0], minZ: 0, maxZ: 1 };
}
