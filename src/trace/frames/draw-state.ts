/** Direct3D 7's numbered states as a frame's pipeline, stages and combiner. */
import { type CombinerStep, MOST_COMBINER_STEPS, type Operand, type Operation } from '../../frame/combiner.ts';
import type { Draw, Stage } from '../../frame/frame.ts';
import { BLEND_FACTORS, type Blend, COMPARES, MOST_Z_BIAS, type Pipeline } from '../../frame/pipeline.ts';
import { ADDRESSES, MIP_FILTERS, TEXEL_FILTERS } from '../../frame/texture.ts';
import type { Fault } from '../counters.ts';
import { colorOf } from '../device/machine.ts';
import {
  floatOfBits,
  OTHER_STATE,
  RENDER_STATES,
  Render,
  STAGE_STATES,
  StageState,
  type StateInfo,
  type StateValues,
  TextureOp,
} from '../device/states.ts';
import type { DrawState, TextureSnapshot } from '../device/steps.ts';
import { Format, isProjected } from '../device/vertices.ts';

export interface RecordedStage extends Omit<Stage, 'texture'> {
  readonly texture: TextureSnapshot;
  /** Which of the recorded vertices' sets of coordinates it reads. */
  readonly recordedSet: number;
}

export interface TranslatedState extends Pick<Draw, 'pipeline' | 'combiner' | 'fogColor' | 'textureFactor'> {
  readonly stages: readonly RecordedStage[];
  /** The states that had to be left out. */
  readonly faults: readonly Fault[];
}

/** As many as a draw of a frame has stages. */
const MAX_TEXTURES = 2;
const CULL_MODES = ['none', 'clockwise', 'counter-clockwise'] as const;
/** `D3DBLEND_BOTHSRCALPHA` and its inverse, as the source factor, set both factors. */
const BOTH_FACTORS: Readonly<Record<number, Blend>> = { 12: 'alpha', 13: ['one-minus-src-alpha', 'src-alpha'] };
const Argument = { Diffuse: 0, Current: 1, Texture: 2, Factor: 3, SourceMask: 0xf } as const;
const KEEP: Operation = ['select', 'current'];
/** A number is the place of one of the stage's two arguments, and `texture` is the stage's own. */
const OPERATIONS: Readonly<Record<number, readonly (string | 1 | 2)[]>> = {
  [TextureOp.Disable]: KEEP,
  [TextureOp.First]: ['select', 1],
  [TextureOp.Second]: ['select', 2],
  [TextureOp.Product]: ['modulate', 1, 2],
  [TextureOp.TwiceProduct]: ['modulate2x', 1, 2],
  [TextureOp.Sum]: ['add', 1, 2],
  [TextureOp.MixByDiffuseAlpha]: ['mix', 2, 1, 'diffuse'],
  [TextureOp.MixByTextureAlpha]: ['mix', 2, 1, 'texture'],
  [TextureOp.MixByFactorAlpha]: ['mix', 2, 1, 'factor'],
  [TextureOp.MixByCurrentAlpha]: ['mix', 2, 1, 'current'],
};

/** Reads one table of states, and notes each value that a frame cannot hold. */
class StateReader {
  readonly values: StateValues;
  readonly #table: readonly StateInfo[];
  readonly #causes: Set<string>;

  constructor(values: StateValues, table: readonly StateInfo[], causes: Set<string>) {
    this.values = values;
    this.#table = table;
    this.#causes = causes;
    for (let state = 0; state < table.length; state++) {
      if (values[state] !== table[state].initial && table[state].use === 'unread') this.refuse(state);
    }
  }

  /** The values of these states count from 1. */
  choice<Choice>(state: number, choices: readonly Choice[], fallback: Choice): Choice {
    const choice = choices[this.values[state] - 1];
    if (choice === undefined) this.refuse(state);
    return choice ?? fallback;
  }

  refuse(state: number): void {
    const { name } = this.#table[state];
    const value = this.values[state];
    this.#causes.add(state === OTHER_STATE || value < 0 || value > 255 ? name : `${name} = ${value}`);
  }
}

export function translateState(state: DrawState, vertexFormat: number): TranslatedState {
  const { render, stages } = state;
  const causes = new Set<string>();
  const reader = new StateReader(render, RENDER_STATES, causes);
  const pipeline = pipelineOf(reader, state, isProjected(vertexFormat));
  const combined = combine(stages, causes);
  const hasColorKey = combined.stages.some(({ texture }) => texture.kind !== 'lost' && texture.hasColorKey);
  for (const key of hasColorKey ? [Render.COLORKEYENABLE, Render.COLORKEYBLENDENABLE] : [])
    if (render[key]) reader.refuse(key);
  if (pipeline.fog && !(vertexFormat & Format.Specular)) causes.add('fog without specular colours');
  if (state.viewport.isDepthClamped) causes.add('a viewport with depths outside 0 to 1');
  if (!isProjected(vertexFormat)) checkVertexProcessing(reader, state, causes);
  return {
    pipeline,
    ...combined,
    fogColor: colorOf(render[Render.FOGCOLOR]).slice(0, 3),
    ...(render[Render.TEXTUREFACTOR] !== -1 && { textureFactor: colorOf(render[Render.TEXTUREFACTOR]) }),
    faults: [...causes].map((cause) => ({ counter: 'recording_state_unsupported', cause })),
  };
}

/** The states that act only on vertices that the device transforms. */
function checkVertexProcessing(reader: StateReader, { render, clipPlanes }: DrawState, causes: Set<string>): void {
  if (render[Render.LIGHTING]) reader.refuse(Render.LIGHTING);
  if (clipPlanes.length === 0) return;
  // Without clipping, a program promises that its triangles lie in view, and only a clip plane can tell.
  if (!render[Render.CLIPPING]) reader.refuse(Render.CLIPPING);
  if (clipPlanes.length > 1) causes.add('a second clip plane');
  if (!isPlane(clipPlanes[0])) causes.add('a clip plane that is not whole');
}

export function isDepthTested({ render, hasDepthBuffer }: DrawState): boolean {
  return hasDepthBuffer && render[Render.ZENABLE] !== 0;
}

export function isPlane(plane: readonly number[] | undefined): plane is [number, number, number, number] {
  return plane?.length === 4 && plane.every(Number.isFinite);
}

function pipelineOf(reader: StateReader, drawState: DrawState, projected: boolean): Pipeline {
  const { values } = reader;
  const isOn = (state: number): boolean => values[state] !== 0;
  // The device computes no vertex fog for vertices that it does not transform.
  const fogModes = [Render.FOGTABLEMODE, ...(projected ? [] : [Render.FOGVERTEXMODE])].filter(isOn);
  if (isOn(Render.FOGENABLE)) for (const mode of fogModes) reader.refuse(mode);
  if (values[Render.ZENABLE] >>> 0 > 1) reader.refuse(Render.ZENABLE);
  if (values[Render.ZBIAS] >>> 0 > MOST_Z_BIAS) reader.refuse(Render.ZBIAS);
  return {
    cull: reader.choice(Render.CULLMODE, CULL_MODES, 'none'),
    specular: isOn(Render.SPECULARENABLE),
    fog: isOn(Render.FOGENABLE) && fogModes.length === 0,
    alphaTest: isOn(Render.ALPHATESTENABLE)
      ? { compare: reader.choice(Render.ALPHAFUNC, COMPARES, 'always'), reference: values[Render.ALPHAREF] & 255 }
      : null,
    depth: isDepthTested(drawState)
      ? { compare: reader.choice(Render.ZFUNC, COMPARES, 'less-equal'), write: isOn(Render.ZWRITEENABLE) }
      : null,
    zBias: Math.min(values[Render.ZBIAS] >>> 0, MOST_Z_BIAS),
    blend: isOn(Render.ALPHABLENDENABLE) ? blendOf(reader, drawState) : 'opaque',
  };
}

function blendOf(reader: StateReader, { hasTargetAlpha }: DrawState): Blend {
  const factorOf = (state: number, fallback: 'one' | 'zero'): (typeof BLEND_FACTORS)[number] => {
    const factor = reader.choice(state, BLEND_FACTORS, fallback);
    // A frame's targets have no alpha.
    if (hasTargetAlpha && factor.endsWith('dst-alpha')) reader.refuse(state);
    return factor;
  };
  const both = BOTH_FACTORS[reader.values[Render.SRCBLEND]];
  return both ?? [factorOf(Render.SRCBLEND, 'one'), factorOf(Render.DESTBLEND, 'zero')];
}

/** A frame has a stage only for each texture that is read, and a step only for each stage that computes something. */
function combine(recorded: DrawState['stages'], causes: Set<string>): Pick<TranslatedState, 'stages' | 'combiner'> {
  const stages: RecordedStage[] = [];
  const steps: CombinerStep[] = [];
  let bumpMap: RecordedStage | null = null;
  for (const { values, texture } of recorded) {
    const reader = new StateReader(values, STAGE_STATES, causes);
    const bumpMapBefore: RecordedStage | null = bumpMap;
    bumpMap = null;
    if (values[StageState.COLOROP] === TextureOp.Bump) {
      if (texture && stages.length === 0) bumpMap = { ...stageOf(reader, texture), bumpMatrix: bumpMatrixOf(reader) };
      else if (texture) reader.refuse(StageState.COLOROP);
      continue;
    }
    let operand: Operand | null = null;
    const readTexture = (): Operand | null => {
      if (operand || !texture) return operand;
      if (stages.length === MAX_TEXTURES) causes.add('a third texture');
      else {
        stages.push(...(bumpMapBefore ? [bumpMapBefore] : []), stageOf(reader, texture));
        operand = stages.length === 1 ? 'texture0' : 'texture1';
      }
      return operand;
    };
    const color = operationOf(reader, StageState.COLOROP, readTexture);
    const alpha = operationOf(reader, StageState.ALPHAOP, readTexture);
    if (color === KEEP && alpha === KEEP) continue;
    if (steps.length < MOST_COMBINER_STEPS) steps.push({ color, alpha });
    else causes.add('a fifth texture stage');
  }
  return { stages, combiner: steps.length > 0 ? steps : 'diffuse' };
}

/** `state` is `COLOROP` or `ALPHAOP`; its two arguments are the next two states. */
function operationOf(reader: StateReader, state: number, readTexture: () => Operand | null): Operation {
  const argument = (place: 1 | 2): Operand | null => {
    const value = reader.values[state + place];
    if (value >>> 0 > Argument.Factor) reader.refuse(state + place);
    const source = value & Argument.SourceMask;
    if (source === Argument.Texture) return readTexture();
    return source === Argument.Diffuse ? 'diffuse' : source === Argument.Factor ? 'factor' : 'current';
  };
  const parts = OPERATIONS[reader.values[state]];
  if (!parts) reader.refuse(state);
  const operation = (parts ?? KEEP).map((part) => {
    if (typeof part === 'number') return argument(part);
    return part === 'texture' ? readTexture() : part;
  });
  // An operation on a texture that is not set passes on what came before.
  const keeps = operation.includes(null) || (operation[0] === 'select' && operation[1] === 'current');
  return keeps ? KEEP : (operation as readonly unknown[] as Operation);
}

function stageOf(reader: StateReader, texture: TextureSnapshot): RecordedStage {
  const address = reader.choice(StageState.ADDRESSU, ADDRESSES, 'clamp');
  const addressV = reader.choice(StageState.ADDRESSV, ADDRESSES, 'clamp');
  // The high half asks for coordinates that the device makes up.
  const recordedSet = reader.values[StageState.TEXCOORDINDEX] & 0xffff;
  if (reader.values[StageState.TEXCOORDINDEX] !== recordedSet) reader.refuse(StageState.TEXCOORDINDEX);
  const filter = {
    min: reader.choice(StageState.MINFILTER, TEXEL_FILTERS, 'linear'),
    mag: reader.choice(StageState.MAGFILTER, TEXEL_FILTERS, 'linear'),
    mip: reader.choice(StageState.MIPFILTER, MIP_FILTERS, 'none'),
  };
  return { texture, filter, address, ...(addressV !== address && { addressV }), recordedSet };
}

function bumpMatrixOf(reader: StateReader): NonNullable<Stage['bumpMatrix']> {
  const [m00, m01, m10, m11] = [0, 1, 2, 3].map((i) => {
    const value = floatOfBits(reader.values[StageState.BUMPENVMAT00 + i]);
    if (!Number.isFinite(value)) reader.refuse(StageState.BUMPENVMAT00 + i);
    return Number.isFinite(value) ? value + 0 : 0;
  });
  return [m00, m01, m10, m11];
}
