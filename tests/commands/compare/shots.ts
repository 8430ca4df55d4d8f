import { expect } from 'vitest';
import { drawPixels } from '../../../src/gpu/drawing.ts';
import { encodePng } from '../../../src/image/png.ts';
import { openStill } from '../../../src/source/input.ts';
import { withCamera } from '../../generators/finding-cases.ts';
import { demoCapture, readJson } from '../../support/cli.ts';
import { project } from '../../support/in-process.ts';

/** The smallest of the built-in missions, at a size that draws quickly. Its one building is `generator #0`. */
export const LAVA = { ...readJson(demoCapture('lava')), viewport: [0, 0, 128, 72], geometry_projection: null };

/** The picture of a capture, seen through a camera that is changed as the benchmark changes it. */
export async function shoot({ capture = LAVA, camera = {}, ...options } = {}) {
  const path = project({ 'truth.json': withCamera(capture, camera) }).at('truth.json');
  const { frame } = await openStill(path, { ...options, demo: true });
  return (await drawPixels(frame, options)).rendered.picture;
}

/** A folder with a capture and its screenshot for each of these, under `shots/`. */
export function shots(screenshots, files = {}) {
  const pairs = Object.entries(screenshots).flatMap(([name, picture]) => [
    [`shots/${name}.json`, LAVA],
    ...(picture ? [[`shots/${name}.png`, encodePng(picture)]] : []),
  ]);
  const folder = project({ ...Object.fromEntries(pairs), ...files });
  return { ...folder, compare: (...flags) => folder.batch('compare', 'shots', '--demo', ...flags) };
}

/** Runs the remedies of the first finding, of the first two and so on, and expects each run to give the stated error. */
export async function expectRemediesToHold({ findings, metrics }, run) {
  const flags = [];
  let share = 0;
  for (const finding of findings.filter(({ remedy }) => remedy)) {
    flags.push(...finding.remedy);
    share += finding.share;
    const { results, stderr } = await run(...flags, '--no-findings');
    expect(results.cases?.[0].metrics?.meanError, stderr).toBe(finding.meanError);
    expect(finding.meanError).toBeCloseTo((1 - share) * metrics.meanError, 9);
  }
}
