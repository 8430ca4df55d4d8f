/** What is selected on the frame page, all read from the URL, and the steps that change it. */

import type { ListedDifference } from '../../../comparison/draws.ts';
import { clamp } from '../../../core/math.ts';
import type { TargetName } from '../../../frame/frame.ts';
import type { Point } from '../../../image/picture.ts';
import { pixelInUrl } from '../stage-view.ts';
import { show, type UrlChanges, url } from '../url-state.ts';
import type { FrameChanges } from './changes.ts';
import type { DrawNode } from './draw-nodes.ts';
import type { LoadedFrame, UsedTexture } from './loaded-frame.ts';

export const SIDE_NAMES = ['A', 'B'] as const;

/** One frame after one of its draws. Before its first draw to a target, `draw` is -1. */
export interface PlaybackPosition {
  readonly frame: LoadedFrame;
  /** Empty on a page of one frame. */
  readonly sideName: string;
  readonly target: TargetName;
  readonly draw: number;
  /** The draws that are highlighted in the picture. */
  readonly marked: readonly number[];
}

export interface FrameSelection {
  readonly frames: readonly LoadedFrame[];
  readonly changes: FrameChanges | undefined;
  /** Of two frames, the one whose draws are listed. */
  readonly side: number;
  readonly frame: LoadedFrame;
  /** The chosen draw, or the chosen group of draws. */
  readonly node: DrawNode;
  readonly moment: PlaybackPosition;
  /** One for each frame that has the target. */
  readonly moments: readonly PlaybackPosition[];
  /** The one whose pixel has its history shown. */
  readonly probed: PlaybackPosition;
  readonly pixel: Point | undefined;
  /** It is shown in place of the frame. */
  readonly texture: (UsedTexture & { readonly owner: LoadedFrame }) | undefined;
  readonly level: number;
  changesOf(draw: number): readonly ListedDifference[];
}

export interface PanelProps {
  readonly selection: FrameSelection;
}

/** In the URL, each target keeps its own zoom and pixel. */
export const prefixOf = (target: TargetName): string => (target === 'main' ? '' : 'reflection-');

export function selectionOf(frames: readonly LoadedFrame[], changes: FrameChanges | undefined): FrameSelection {
  const side = Number(changes !== undefined && url.get('side') === SIDE_NAMES[1]);
  const frame = frames[side];
  const node = frame.nodes.find(url.numbers('draw', 1)?.[0] ?? -1, url.get('group')) ?? frame.nodes.root;
  const isWhole = node.kind === 'frame';
  const draw = (isWhole ? frame.lastDrawTo(frame.data.target) : node.draws.at(-1)) ?? -1;
  const target = isWhole ? frame.data.target : frame.targetOf(draw);
  const moment = { frame, sideName: changes ? SIDE_NAMES[side] : '', target, draw, marked: isWhole ? [] : node.draws };
  // The frame that is not listed stops after the last draw so far that both have.
  const moments = frames.flatMap((other, index) => {
    if (other === frame || !changes) return moment;
    if (other.data.changes[target].length === 0) return [];
    const partnersOf = (draws: readonly number[]): number[] =>
      draws.map((each) => changes.partners[side][each]).filter((each) => other.nodes.find(each));
    const soFar = frame.order.filter((each) => each <= draw && frame.targetOf(each) === target);
    const last = isWhole ? other.lastDrawTo(target) : partnersOf(soFar).at(-1);
    return { frame: other, sideName: SIDE_NAMES[index], target, draw: last ?? -1, marked: partnersOf(moment.marked) };
  });
  const probed = moments.find(({ sideName }) => sideName === url.get('history')) ?? moment;
  const [texture] = [frame, ...frames].flatMap((owner) => {
    const used = owner.textures.get(url.get('texture') ?? '');
    return used ? { ...used, owner } : [];
  }) as FrameSelection['texture'][];
  return {
    ...{ frames, changes, side, frame, node, moment, moments, probed, texture },
    pixel: pixelInUrl(prefixOf(target), probed.frame.sizeOf(target)),
    level: clamp(Math.floor(url.numbers('level', 1)?.[0] ?? 0), 0, (texture?.levelCount ?? 1) - 1),
    changesOf: (number) => changes?.byDraw[side].get(number) ?? [],
  };
}

/** A pixel's history stays open while the user steps through the draws. */
export function changesFor({ kind, draws }: Pick<DrawNode, 'kind' | 'draws'>): UrlChanges {
  const tab = url.get('tab') === 'pixel' ? 'pixel' : undefined;
  const group = kind === 'pass' || kind === 'object' ? kind : undefined;
  return { draw: kind === 'frame' ? undefined : draws.at(-1), group, texture: undefined, tab };
}

export function goToDraw(draw: number, side?: string, also?: UrlChanges): void {
  show({ ...changesFor({ kind: 'draw', draws: [draw] }), ...(side && { side }), ...also });
}

/** Each target keeps the draw that was chosen in it. */
export function goToTarget({ frame, moment }: FrameSelection, target: TargetName): void {
  const last = frame.lastDrawTo(target);
  if (last === undefined || target === moment.target) return;
  const [kept, kind] = url.get('left')?.split(',') ?? [];
  const before = frame.nodes.find(Number.parseInt(kept, 10), kind);
  const usual = target === frame.data.target ? undefined : frame.nodes.find(last, 'pass');
  const node = before && frame.targetOf(before.draws[0]) === target ? before : usual;
  show({ ...changesFor(node ?? frame.nodes.root), left: [url.get('draw'), url.get('group')].join() });
}

export function goToSide({ frames, moments, node, side }: FrameSelection, other: number): void {
  const draw = moments.find(({ frame }) => frame === frames[other])?.draw ?? -1;
  if (other === side || !frames[other]) return;
  url.go({ side: SIDE_NAMES[other], history: undefined, draw: node.kind === 'frame' || draw < 0 ? undefined : draw });
}

export function openTexture(texture: string | undefined, level?: number, texel?: Point): void {
  const view = {
    'texture-zoom': undefined,
    'texture-at': undefined,
    'texture-pixel': texel && `${texel.x},${texel.y}`,
  };
  show({ texture, level: level || undefined, ...view });
}

/** Lists only the draws of a `texture:HASH` or a `material:NAME`. */
export function narrowTo(only: string): void {
  show({ only, search: undefined }, 'list');
}
