import { fromAxes } from '../../../core/math.ts';
import type { Size } from '../../../image/picture.ts';
import type { Frame, TargetName } from '../../frame.ts';
import { type DrawMove, isScaled, isTurned, MoveFinder } from './moves.ts';
import { pairNearby } from './nearby.ts';
import { TrianglePairs } from './pairs.ts';
import { pairPieces } from './pieces.ts';
import { type Calibration, calibrate, pairInWorld, pairOnScreen, pairRepeats } from './same-corners.ts';
import { type SourceDraw, Triangles } from './triangles.ts';

export interface PairedTarget {
  readonly target: TargetName;
  /** What texts call their frame. */
  readonly title: string;
  readonly pairs: TrianglePairs;
  readonly moves: readonly DrawMove[];
  /** Whether most of what has perspective was paired on the screen, and not in the world. */
  readonly isProjected: boolean;
  readonly calibration: Calibration;
}

/** From the surest way of pairing to the loosest. Each takes only what those before it left. */
export function pairTarget(
  ourFrame: Frame,
  theirFrame: Frame,
  target: TargetName,
  size: Size,
  title: string,
): PairedTarget {
  const [ours, theirs] = [ourFrame, theirFrame].map((frame) => new Triangles(frame, target, size));
  const pairs = new TrianglePairs(ours, theirs);
  const worldCount = pairInWorld(pairs);

  // Vertices may also come in a space that is not our world, such as the camera's own. Then only the screen agrees.
  const found = calibrate(pairs, ({ draw }) => worldCount === 0 || draw.inverseW !== undefined);
  const isProjected = ({ draw }: SourceDraw): boolean =>
    (worldCount === 0 && found !== null) || draw.inverseW !== undefined;
  const calibration = found ?? { shiftX: 0, shiftY: 0, scale: 1 };
  const { shiftX, shiftY, scale } = calibration;
  // With no camera on our side, any space in which sizes do not change with distance will do.
  const worldFromScreen =
    ours.worldFromScreen ?? fromAxes([2 / size.width, 0, 0], [0, 2 / size.width, 0], [-1, -1, 1], [0, 0, 0]);
  for (const source of ours.draws) if (source.draw.inverseW && !source.isFlat) ours.unproject(source, worldFromScreen);
  for (const source of theirs.draws.filter(({ isFlat }) => !isFlat)) {
    if (isProjected(source)) {
      theirs.adjust(source, shiftX, shiftY, scale);
      theirs.unproject(source, worldFromScreen);
    } else theirs.adjust(source, 0, 0, scale);
  }
  // What has a place in both worlds is not paired on the screen, where a small move far away would not show.
  const lacksPlace = (source: SourceDraw): boolean => source.isFlat || isProjected(source);
  const screenCount =
    pairOnScreen(pairs, () => true, lacksPlace) +
    pairOnScreen(
      pairs,
      ({ draw, isFlat }) => isFlat || draw.inverseW !== undefined,
      (source) => !lacksPlace(source),
    );

  // A quad that is cut along its other diagonal could pass for one that is turned, so pieces go before turns.
  const finder = new MoveFinder(pairs);
  finder.apply((move) => !isTurned(move) && !isScaled(move));
  pairPieces(pairs, true);
  finder.apply((move) => isTurned(move) || isScaled(move));
  pairPieces(pairs, false);
  pairRepeats(pairs);
  pairNearby(pairs);
  const hasDepth = theirs.draws.some((source) => !source.isFlat && isProjected(source));
  return { target, title, pairs, moves: finder.moves, isProjected: hasDepth && screenCount > worldCount, calibration };
}
