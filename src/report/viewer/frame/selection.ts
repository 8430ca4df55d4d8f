/** What is selected on the frame page: side, draw, pixel and texture, all read from the URL. */

import type { ListedDifference } from '../../../comparison/draws.ts';
import { remember } from '../../../core/collections.ts';
import type { TargetName } from '../../../frame/frame.ts';
import type { Point } from '../../../image/picture.ts';
import type { FrameComparison, FramePageData } from '../../frame-page/data.ts';
import type { UrlChanges, UrlState } from '../url-state.ts';
import { type DrawNode, DrawNodes } from './draw-nodes.ts';
import { LoadedFrame, REFLECTION } from './loaded-frame.ts';

export const SIDE_NAMES = ['A', 'B'] as const;

/** One frame after one of its draws. Before its first draw to a target, `draw` is -1. */
export interface PlaybackPosition {
  readonly frame: LoadedFrame;
  readonly target: TargetName;
  readonly draw: number;
  /** The draws that are highlighted in the picture. */
  readonly marked: readonly number[];
}

/** In the URL, each target keeps its own zoom and pixel. */
export const prefixOf = (target: TargetName): string => (target === 'main' ? '' : 'reflection-');

export class FrameSelection {
  readonly url: UrlState;
  readonly frames: readonly LoadedFrame[];
  readonly comparison: FrameComparison | undefined;
  readonly #nodes: readonly DrawNodes[];
  /** For each frame, by the number of a draw. */
  readonly #differences: readonly Map<number, ListedDifference[]>[];

  constructor(url: UrlState, { frames, textures, comparison }: FramePageData) {
    this.url = url;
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
    return this.comparison ? SIDE_NAMES.indexOf(this.url.choice('side', SIDE_NAMES)) : 0;
  }

  get frame(): LoadedFrame {
    return this.frames[this.side];
  }

  get nodes(): DrawNodes {
    return this.#nodes[this.side];
  }

  /** The chosen draw, or the chosen group of draws. */
  get node(): DrawNode {
    const [draw] = this.url.numbers('draw', 1) ?? [-1];
    return this.nodes.find(draw, this.url.get('group')) ?? this.nodes.root;
  }

  get moment(): PlaybackPosition {
    const { frame, node } = this;
    const draw = node.draws.at(-1) ?? -1;
    if (node.kind !== 'frame') return { frame, target: frame.targetOf(draw), draw, marked: node.draws };
    return { frame, target: frame.data.target, draw: frame.lastDrawTo(frame.data.target) ?? -1, marked: [] };
  }

  /** One for each frame that has the target. The frame that is not listed stops after the last draw so far that both have. */
  get moments(): PlaybackPosition[] {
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
    const [x, y] = this.url.numbers(`${prefixOf(target)}pixel`, 2)?.map(Math.floor) ?? [-1, -1];
    return x >= 0 && y >= 0 && x < width && y < height ? { x, y } : undefined;
  }

  /** The hash of the texture that is shown in place of the frame. */
  get texture(): string | undefined {
    const hash = this.url.get('texture') ?? '';
    const isKnown = hash === REFLECTION ? this.frame.data.dump.device.offscreen : this.frame.textures.has(hash);
    return isKnown ? hash : undefined;
  }

  differencesOf(draw: number): readonly ListedDifference[] {
    return this.#differences[this.side].get(draw) ?? [];
  }

  /** A pixel's history stays open while the user steps through the draws. */
  changesFor({ kind, draws }: Pick<DrawNode, 'kind' | 'draws'>): UrlChanges {
    const isGroup = kind === 'pass' || kind === 'object';
    const tab = this.url.get('tab') === 'pixel' ? 'pixel' : undefined;
    const draw = kind === 'frame' ? undefined : draws.at(-1);
    return { draw, group: isGroup ? kind : undefined, texture: undefined, tab };
  }

  goToDraw(draw: number, also: UrlChanges = {}): void {
    this.url.push({ ...this.changesFor({ kind: 'draw', draws: [draw] }), ...also });
  }

  openTexture(texture: string, level?: number, texel?: Point): void {
    const view = {
      'texture-zoom': undefined,
      'texture-at': undefined,
      'texture-pixel': texel && `${texel.x},${texel.y}`,
    };
    this.url.push({ texture, level: level || undefined, ...view });
  }
}
