/** A dump lists all of the reflection's draws, or only those that the water in view can show. That is no change of the frame. */
import { type DrawDifference, isMirrored } from '../../frame/diff/by-name/draw-differences.ts';
import type { Dump } from './schema.ts';

/** As every dump of release 0.2.0 does that has a reflection at all. */
export function holdsWholeReflection({ camera, reflection }: Dump): boolean {
  return camera.reflectionSide !== null && reflection === undefined;
}

/** Whether one holds the whole reflection and the other a part. The hashes of their reflections then say nothing. */
export function differInExtent(a: Dump, b: Dump): boolean {
  return [a, b].some(holdsWholeReflection) && [a, b].some(({ reflection }) => reflection === 'read');
}

/** Whether a draw is absent from one dump only because that one leaves out what is not read. */
export function isLeftOut({ kind, draw }: DrawDifference, expected: Dump, actual: Dump): boolean {
  return kind === (expected.reflection ? 'added' : 'removed') && isMirrored(draw) && differInExtent(expected, actual);
}

/** Without what follows from the draws that are left out: the views and pipelines that only those use, and the part that is needed. */
export function withoutExtent(dump: Dump, other: Dump): Dump {
  if (!differInExtent(dump, other)) return dump;
  const views = Object.entries(dump.camera.views).filter(([name]) => Object.hasOwn(other.camera.views, name));
  const camera = { ...dump.camera, views: Object.fromEntries(views) };
  const device = {
    ...dump.device,
    offscreen: dump.device.offscreen && { ...dump.device.offscreen, needed: undefined },
  };
  return { ...dump, camera, device, reflection: undefined, pipelines: [], draws: [] };
}

/** The picture can change by a draw that only the whole reflection lists, and the lists cannot show which. */
export function unlistedChange(expected: Dump, actual: Dump): string[] {
  const [before, after] = [expected.targets, actual.targets];
  const picturesDiffer = before?.raster === 'exact' && after?.raster === 'exact' && before.color !== after.color;
  return picturesDiffer && differInExtent(expected, actual)
    ? ['only one dump holds all of it, and the cause may lie in the rest; draw both with --whole-reflection']
    : [];
}
