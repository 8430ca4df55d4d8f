/** The page's frames, what the URL selects of them, and the steps that change that. */
import { clamp } from '../../../core/math.ts';
import type { TargetName } from '../../../frame/frame.ts';
import type { Point } from '../../../image/picture.ts';
import { type FramePageData, INDEX_BLOCK } from '../../frame-page/data.ts';
import { pixelInUrl } from '../stage-view.ts';
import { derived, show, type UrlChanges, url } from '../url-state.ts';
import { changesOf } from './changes.ts';
import { type DrawNode, isGroup } from './draw-nodes.ts';
import { LoadedFrame, readBlock } from './loaded-frame.ts';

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

export const data: FramePageData = await new Response(await readBlock(INDEX_BLOCK)).json();
export const frames = data.frames.map((frame) => new LoadedFrame(frame, data.textures));
export const changes = data.comparison && (await changesOf(data.comparison, frames));

/** In the URL, each target keeps its own zoom and pixel. */
export const prefixOf = (target: TargetName): string => (target === 'main' ? '' : 'reflection-');

export const selected = derived(() => {
  // Of two frames, the one whose draws are listed.
  const side = Number(changes !== undefined && url.get('side') === SIDE_NAMES[1]);
  const frame = frames[side];
  // The chosen draw, or the chosen group of draws.
  const node = frame.nodes.find(url.numbers('draw', 1)?.[0] ?? -1, url.get('group')) ?? frame.nodes.root;
  const isWhole = node.kind === 'frame';
  const draw = (isWhole ? frame.lastDrawTo(frame.data.target) : node.draws.at(-1)) ?? -1;
  const target = isWhole ? frame.data.target : frame.targetOf(draw);
  const moment = { frame, sideName: changes ? SIDE_NAMES[side] : '', target, draw, marked: isWhole ? [] : node.draws };
  // One for each frame that has the target. The one that is not listed stops after the last draw so far that both have.
  const moments = frames.flatMap((other, index): PlaybackPosition | [] => {
    if (other === frame || !changes) return moment;
    if (other.data.changes[target].length === 0) return [];
    const partnersOf = (draws: readonly number[]): number[] =>
      draws.map((each) => changes.partners[side][each]).filter((each) => other.nodes.find(each));
    const soFar = frame.order.filter((each) => each <= draw && frame.targetOf(each) === target);
    const last = isWhole ? other.lastDrawTo(target) : partnersOf(soFar).at(-1);
    return { frame: other, sideName: SIDE_NAMES[index], target, draw: last ?? -1, marked: partnersOf(moment.marked) };
  });
  // The one whose pixel has its history shown.
  const probed = moments.find(({ sideName }) => sideName === url.get('history')) ?? moment;
  // A texture is shown in place of the frame. It may be one that only the other frame has.
  const owner = [frame, ...frames].find(({ textures }) => textures.has(url.get('texture') ?? '')) ?? frame;
  const texture = owner.textures.get(url.get('texture') ?? '');
  return {
    ...{ side, frame, node, moment, moments, probed, texture },
    pixel: pixelInUrl(prefixOf(target), probed.frame.sizeOf(target)),
    level: clamp(Math.floor(url.numbers('level', 1)?.[0] ?? 0), 0, (texture?.levelCount ?? 1) - 1),
    changesOf: (draw: number) => changes?.byDraw[side].get(draw) ?? [],
  };
});

/** A pixel's history stays open while the user steps through the draws. */
export function changesFor({ kind, draws }: Pick<DrawNode, 'kind' | 'draws'>): UrlChanges {
  const tab = url.get('tab') === 'pixel' ? 'pixel' : undefined;
  const group = isGroup({ kind }) ? kind : undefined;
  return { draw: kind === 'frame' ? undefined : draws.at(-1), group, texture: undefined, find: undefined, tab };
}

export function goToDraw(draw: number, side?: string, also?: UrlChanges): void {
  show({ ...changesFor({ kind: 'draw', draws: [draw] }), ...(side && { side }), ...also });
}

/** Each target keeps the draw that was chosen in it. */
export function goToTarget(target: TargetName): void {
  const { frame, moment } = selected();
  const last = frame.lastDrawTo(target);
  if (last === undefined || target === moment.target) return;
  const [kept, kind] = url.get('left')?.split(',') ?? [];
  const before = frame.nodes.find(Number.parseInt(kept, 10), kind);
  const usual = target === frame.data.target ? undefined : frame.nodes.find(last, 'pass');
  const node = before && frame.targetOf(before.draws[0]) === target ? before : usual;
  show({ ...changesFor(node ?? frame.nodes.root), left: [url.get('draw'), url.get('group')].join() });
}

export function goToSide(side: string): void {
  const { moment, moments, node } = selected();
  if (!changes || side === moment.sideName) return;
  const draw = moments.find(({ sideName }) => sideName === side)?.draw ?? -1;
  url.go({ side, history: undefined, draw: node.kind === 'frame' || draw < 0 ? undefined : draw });
}

export function openTexture(texture: string | undefined, level?: number, texel?: Point): void {
  const fit = { 'texture-zoom': undefined, 'texture-at': undefined };
  show({ texture, level: level || undefined, 'texture-pixel': texel && `${texel.x},${texel.y}`, ...fit });
}

/** Lists only the draws of a `texture:HASH` or a `material:NAME`. */
export function narrowTo(only: string): void {
  show({ only, search: undefined }, 'list');
}
