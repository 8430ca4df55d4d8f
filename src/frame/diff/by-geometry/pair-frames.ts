import { byCodeUnits, byName, once, remember } from '../../../core/collections.ts';
import { sameSize } from '../../../image/picture.ts';
import type { DescribedFrame } from '../../dump.ts';
import type { Draw, Frame, View } from '../../frame.ts';
import { isInterfacePass, partToCompare } from '../../recorded.ts';
import type { Texture } from '../../texture.ts';
import { isDrawList, titleOf } from '../../unstated.ts';
import { colorErrorFor } from './color-error.ts';
import type { DrawComparison, LayerPair } from './compare-draws.ts';
import { completedFrame } from './completion.ts';
import { mistakenConventionOf } from './conventions.ts';
import {
  type DifferenceSink,
  DRAW_DIFFERENCE_KINDS,
  type ObjectDifference,
  reportFrames,
  reportMoves,
  reportPairs,
} from './differences.ts';
import { withOurNames } from './names.ts';
import { type PairedTarget, pairTarget } from './pair-target.ts';
import { Link } from './pairs.ts';
import { type HudDraw, reportUnpaired, type TriangleCounts } from './unpaired.ts';

/** A scroll moves all of a pass alike, so a few of its triangles show it. */
const SCROLL_SAMPLES = 101;

export interface ObjectObservation {
  readonly object: string;
  /** In the main target. Fewer in theirs, but not none, is a coarser level of detail. */
  readonly triangles: TriangleCounts;
}

/** Our name, size and number of levels. */
export interface TextureObservation extends Omit<Texture, 'texels' | 'hash'> {
  /** Their texture is ours from this level on. */
  readonly skippedLevels: number;
}

export interface FramePairing {
  /** Ours and theirs, as they were given. */
  readonly frames: readonly [Frame, Frame];
  /** Their frame, with our names on the draws and textures that have a partner. It draws the same picture. */
  readonly named: DescribedFrame;
  /** One entry for each object and cause, by kind. */
  readonly drawDifferences: readonly ObjectDifference[];
  readonly hud: readonly HudDraw[];
  /** Empty unless our frame is recorded too. */
  readonly ourHud: readonly HudDraw[];
  /** Where most of the scene was paired. */
  readonly space: 'world' | 'screen';
  /** How many triangles each side draws in view, and how many of theirs are found among ours. The HUD is left out. */
  readonly triangles: TriangleCounts & { readonly paired: number };
  readonly observations: {
    /** Those that we draw in view. */
    readonly objects: readonly ObjectObservation[];
    /** Those that both frames have. */
    readonly textures: readonly TextureObservation[];
    /** For each of our passes in the main target, how far their textures have scrolled past ours in u: the median. */
    readonly scrolls: ReadonlyMap<string, number>;
  };
  /** How far the vertex colours of another frame of ours, of the same scene, are from theirs. */
  colorErrorOf(frame: Frame): number;
  /** Their frame, with our texture in place of each that is ours cut to 16 bits. */
  withOurTexels(): Frame;
  /** Only if theirs is a draw list. */
  readonly list?: {
    /** A convention that its writer has mistaken, in words. */
    readonly mistake: string | undefined;
    /** The share of its triangles that have a partner, in view or not. */
    readonly pairedShare: number;
    /** Its frame, with ours standing in for all that it leaves out. */
    completed(): Frame;
  };
}

/**
 * Pairs the triangles of two frames, however they are ordered, grouped, culled, clipped or transformed, and says what
 * differs. The first frame is ours and has the names, and the texts call `theirs` the recording or the draw list.
 */
export function pairFrames(given: DescribedFrame, theirs: DescribedFrame): FramePairing {
  const ours = { ...given, frame: placedIn(given.frame, theirs) };
  const isList = isDrawList(theirs);
  const title = titleOf(isList);
  const main = pairTarget(ours.frame, theirs.frame, 'main', ours.frame, title);
  const size = theirs.frame.offscreen && ours.frame.offscreen;
  const targets = [main, ...(size ? [pairTarget(ours.frame, theirs.frame, 'offscreen', size, title)] : [])];

  const differences = new Map<string, ObjectDifference>();
  const reporter =
    (suffix: string): DifferenceSink =>
    ({ object, kind, text }, cause) =>
      remember(differences, JSON.stringify([object, kind, cause]), () => ({ object, kind, text: text + suffix }));
  reportFrames(ours, theirs, reporter(''));
  // The main target goes first, so that what differs in both is told once.
  const [{ hud, ourHud, counts }] = targets.map((paired) => {
    const report = reporter(paired === main ? '' : ' (in the offscreen target)');
    reportPairs(paired, report);
    reportMoves(paired, report);
    return reportUnpaired(paired, report);
  });

  const layers = targets.flatMap(layersOf);
  const colorError = once(() => colorErrorFor(main.pairs));
  const rank = ({ kind }: ObjectDifference): number => DRAW_DIFFERENCE_KINDS.indexOf(kind);
  return {
    frames: [given.frame, theirs.frame],
    named: withOurNames(theirs, targets),
    drawDifferences: [...differences.values()].sort(
      (a, b) => rank(a) - rank(b) || byCodeUnits(a.object ?? '', b.object ?? ''),
    ),
    hud,
    ourHud,
    space: main.isProjected ? 'screen' : 'world',
    triangles: countTriangles(targets),
    observations: {
      objects: [...counts].filter(([, { ours }]) => ours > 0).map(([object, triangles]) => ({ object, triangles })),
      textures: texturesOf(layers),
      scrolls: scrollsOf(main),
    },
    colorErrorOf: (frame) => colorError()(frame),
    withOurTexels: () => withOurTexels(theirs.frame, layers),
    ...(isList && {
      list: {
        mistake: mistakenConventionOf(main.pairs, main.isProjected),
        pairedShare: 1 - main.pairs.theirRest().length / (main.pairs.theirs.count || 1),
        completed: () => completedFrame(ours.frame, theirs, main.pairs),
      },
    }),
  };
}

/** We draw only the game's viewport. Where that has a border in the recording, ours gets the same. */
function placedIn(frame: Frame, theirs: DescribedFrame): Frame {
  const [left, top, width, height] = partToCompare(theirs, frame);
  if (sameSize(theirs.frame, { width, height })) return frame;
  const views = new Map<View, View>();
  const place = (draw: Draw): Draw => {
    const { view, positions, inverseW } = draw;
    const [x, y, across, down] = view.viewport ?? [0, 0, width, height];
    return {
      ...draw,
      view: remember(views, view, (): View => ({ ...view, viewport: [left + x, top + y, across, down] })),
      positions: inverseW ? positions.map((value, i) => value + [left, top, 0][i % 3]) : positions,
    };
  };
  const draws = frame.draws.map((draw) => (draw.target === 'main' ? place(draw) : draw));
  return { ...frame, width: theirs.frame.width, height: theirs.frame.height, draws };
}

function countTriangles(targets: readonly PairedTarget[]): FramePairing['triangles'] {
  const counts = { ours: 0, theirs: 0, paired: 0 };
  for (const { ours, theirs, links } of targets.map(({ pairs }) => pairs)) {
    for (let our = 0; our < ours.count; our++) counts.ours += Number(ours.isDrawn(our));
    for (let their = 0; their < theirs.count; their++) {
      const isPaired = links[their] !== Link.None;
      if (!theirs.isDrawn(their) || (!isPaired && isInterfacePass(theirs.sourceOf(their).draw.pass))) continue;
      counts.theirs++;
      counts.paired += Number(isPaired && links[their] !== Link.Near);
    }
  }
  return counts;
}

function scrollsOf({ pairs }: PairedTarget): Map<string, number> {
  const byPass = new Map<string, number[]>();
  for (const [their, link] of pairs.links.entries()) {
    if (link !== Link.Same) continue;
    const our = pairs.partners[their];
    const found = remember(byPass, pairs.ours.sourceOf(our).draw.pass, () => []);
    if (found.length >= SCROLL_SAMPLES) continue;
    const { scroll } = pairs.differenceAtCorners(our, their, pairs.orders[their]);
    if (!Number.isNaN(scroll)) found.push(scroll);
  }
  const known = [...byPass].filter(([, found]) => found.length > 0);
  return new Map(known.map(([pass, found]) => [pass, found.sort((a, b) => a - b)[found.length >> 1]]));
}

/** The stages of all paired draws, ours beside theirs. */
function layersOf({ pairs }: PairedTarget): LayerPair[] {
  const comparisons = new Set<DrawComparison>();
  for (const [their, link] of pairs.links.entries()) {
    if (link !== Link.None) comparisons.add(pairs.comparisonOf(pairs.partners[their], their));
  }
  return [...comparisons].flatMap(({ layers }) => layers);
}

function texturesOf(layers: readonly LayerPair[]): TextureObservation[] {
  const textures = new Map<string, TextureObservation>();
  for (const { ours, match } of layers) {
    const { texture } = ours.stage;
    if (texture === 'offscreen' || !match?.hasSameColor) continue;
    const { name, width, height, levelCount } = texture;
    remember(textures, name, () => ({ name, width, height, levelCount, skippedLevels: match.skippedLevels ?? 0 }));
  }
  return [...textures.values()].sort(byName);
}

function withOurTexels(frame: Frame, layers: readonly LayerPair[]): Frame {
  const same = layers.filter(({ isSame }) => isSame);
  const ours = new Map(same.map(({ ours, theirs }) => [theirs.stage.texture, ours.stage.texture]));
  const draws = frame.draws.map((draw) => ({
    ...draw,
    stages: draw.stages.map((stage) => ({ ...stage, texture: ours.get(stage.texture) ?? stage.texture })),
  }));
  return { ...frame, draws };
}
