/** Where in the frame the page stands, as its address says. */
import { remember } from '../../../core/collections.ts';
import type { TargetName } from '../../../frame/frame.ts';
import type { Point } from '../../../image/picture.ts';
import type { FrameComparison, FrameDifference, FramePageData } from '../../frame-page/data.ts';
import type { Address, Changes } from '../address.ts';
import { type DrawNode, DrawNodes } from './draw-nodes.ts';
import { LoadedFrame, REFLECTION } from './loaded-frame.ts';

export const SIDE_NAMES = ['A', 'B'] as const;

/** One frame after one of its draws. Before its first draw to a target, `draw` is -1. */
export interface Moment {
  readonly frame: LoadedFrame;
  readonly target: TargetName;
  readonly draw: number;
  /** Those that are pointed out in the picture. */
  readonly marked: readonly number[];
}

/** In the address, each target keeps its own zoom and pixel. */
export const prefixOf = (target: TargetName): string => (target === 'main' ? '' : 'reflection-');

export class Place {
  readonly address: Address;
  readonly frames: readonly LoadedFrame[];
  readonly comparison: FrameComparison | undefined;
  readonly #nodes: readonly DrawNodes[];
  /** For each frame, by the number of a draw. */
  readonly #differences: readonly Map<number, FrameDifference[]>[];

  constructor(address: Address, { frames, textures, comparison }: FramePageData) {
    this.address = address;
    this.comparison = comparison;
    this.frames = frames.map((frame) => new LoadedFrame(frame, textures));
    this.#nodes = this.frames.map(({ data, order }) => new DrawNodes(data.dump.draws, order));
    this.#differences = frames.map(() => new Map());
    for (const difference of comparison?.differences ?? []) {
      for (const [side, draws] of difference.draws.entries()) {
        for (const draw of draws) remember(this.#differences[side], draw, () => []).push(difference);
      }
    }
  }

  /** Of two frames, the one whose draws are listed. */
  get side(): number {
    return this.comparison ? SIDE_NAMES.indexOf(this.address.choice('side', SIDE_NAMES)) : 0;
  }

  get frame(): LoadedFrame {
    return this.frames[this.side];
  }

  get nodes(): DrawNodes {
    return this.#nodes[this.side];
  }

  /** The chosen draw, or the chosen group of draws. */
  get node(): DrawNode {
    const [draw] = this.address.numbers('draw', 1) ?? [-1];
    return this.nodes.find(draw, this.address.get('group')) ?? this.nodes.root;
  }

  get moment(): Moment {
    const { frame, node } = this;
    const draw = node.draws.at(-1) ?? -1;
    if (node.kind !== 'frame') return { frame, target: frame.targetOf(draw), draw, marked: node.draws };
    return { frame, target: frame.data.target, draw: frame.lastDrawTo(frame.data.target) ?? -1, marked: [] };
  }

  /** For each frame that has the target: the other one stands after the last draw so far that both have. */
  get moments(): Moment[] {
    const { moment, side, comparison } = this;
    const { target, draw, marked } = moment;
    return this.frames.flatMap((frame, index) => {
      if (index === side || !comparison) return moment;
      if (frame.data.changes[target].length === 0) return [];
      const partnersOf = (draws: readonly number[]): number[] =>
        draws
          .map((each) => comparison.partners[side][each])
          .filter((each) => each >= 0 && this.#nodes[index].find(each));
      const soFar = moment.frame.order.filter((each) => each <= draw && moment.frame.targetOf(each) === target);
      const last = this.node.kind === 'frame' ? frame.lastDrawTo(target) : partnersOf(soFar).at(-1);
      return { frame, target, draw: last ?? -1, marked: partnersOf(marked) };
    });
  }

  get pixel(): Point | undefined {
    const { target, frame } = this.moment;
    const { camera, device } = frame.data.dump;
    const { width, height } = (target === 'offscreen' && device.offscreen) || camera;
    const [x, y] = this.address.numbers(`${prefixOf(target)}pixel`, 2)?.map(Math.floor) ?? [-1, -1];
    return x >= 0 && y >= 0 && x < width && y < height ? { x, y } : undefined;
  }

  /** The hash of the texture that is shown in place of the frame. */
  get texture(): string | undefined {
    const hash = this.address.get('texture') ?? '';
    const isKnown = hash === REFLECTION ? this.frame.data.dump.device.offscreen : this.frame.textures.has(hash);
    return isKnown ? hash : undefined;
  }

  differencesOf(draw: number): readonly FrameDifference[] {
    return this.#differences[this.side].get(draw) ?? [];
  }

  /** A pixel's history stays open while the user steps through the draws. */
  changesFor({ kind, draws }: Pick<DrawNode, 'kind' | 'draws'>): Changes {
    const isGroup = kind === 'pass' || kind === 'object';
    const tab = this.address.get('tab') === 'pixel' ? 'pixel' : undefined;
    const draw = kind === 'frame' ? undefined : draws.at(-1);
    return { draw, group: isGroup ? kind : undefined, texture: undefined, tab };
  }

  goToDraw(draw: number, also: Changes = {}): void {
    this.address.go({ ...this.changesFor({ kind: 'draw', draws: [draw] }), ...also });
  }

  openTexture(texture: string, level?: number, texel?: Point): void {
    const view = {
      'texture-zoom': undefined,
      'texture-at': undefined,
      'texture-pixel': texel && `${texel.x},${texel.y}`,
    };
    this.address.go({ texture, level: level || undefined, ...view });
  }
}
