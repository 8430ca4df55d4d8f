import { cpSync, readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { hashOf } from '../src/core/hash.ts';
import { packagePath } from '../src/core/package-root.ts';
import { readPicture } from '../src/image/decode.ts';
import { readJson } from './support/cli.ts';
import { project } from './support/in-process.ts';

describe('what release 0.2.0 stored', () => {
  const stored = (...path) => packagePath('tests', 'fixtures', 'stored', '0.2.0', ...path);
  const oldProject = () => {
    const folder = project();
    cpSync(stored(), folder.cwd, { recursive: true });
    return folder;
  };
  const dumpIn = (bundle) =>
    JSON.parse(Buffer.from(unzipSync(readFileSync(stored('saved', bundle)))['frame.json']).toString());
  const byName = (cases) => Object.fromEntries(cases.map((each) => [each.name, each]));
  const CHECK = ['check', 'suite.json', 'shots/building.json', '--golden', 'golden', '--no-html'];

  test.each([
    ['building.sample.json', 'building'],
    ['building.bundle.zip', 'building'],
    ['building.capture.json', 'building.capture'],
  ])('%s replays to the pixels and draws that it gave then', async (file, name) => {
    const { targets, draws, camera, clocks, sounds } = dumpIn('building.bundle.zip');
    const folder = project();
    await folder.command('replay', stored('saved', file));
    expect(hashOf(readPicture(folder.at(`out/${name}.render.png`)).pixels)).toBe(targets.color);
    expect(readJson(folder.at(`out/${name}.frame.json`))).toMatchObject({ targets, draws, camera, clocks, sounds });
  });

  test("a bundle that was cut from a recording keeps its draws, and shows Wine's picture", async () => {
    const folder = project();
    await folder.command('replay', stored('saved', 'recorded.bundle.zip'));
    const { draws, camera } = dumpIn('recorded.bundle.zip');
    expect(readJson(folder.at('out/recorded.frame.json'))).toMatchObject({ draws, camera });
    const wine = packagePath('tests', 'fixtures', 'recordings', 'plain.png');
    const { results } = await folder.batch('diff', wine, 'out/recorded.render.png', '--no-findings', '--no-html');
    expect(results.cases[0].metrics.meanError).toBeLessThan(0.1);
  });

  test('its goldens pass, and an update leaves every picture and owner file as it is', async () => {
    const folder = oldProject();
    const kept = () => Object.entries(folder.snapshot('golden')).filter(([path]) => !path.endsWith('.frame.json'));
    const before = kept();
    for (const flags of [[], ['--update', '--prune']]) {
      const { code, statuses } = await folder.batch(...CHECK, ...flags);
      expect([code, statuses]).toEqual([0, { building: 'passed', 'dusk@300s': 'passed', 'dusk@395.5s': 'passed' }]);
    }
    expect(kept()).toEqual(before);
  });

  test('its owner files still say whose each golden is', async () => {
    const folder = oldProject();
    const { code, results } = await folder.batch('check', 'suite.json', '--golden', 'golden', '--no-html');
    expect([code, results.unjudged]).toEqual([0, ['building']]);
    const { stderr } = await folder.command('replay', 'saved/building.sample.json', '--out', 'golden');
    expect(stderr).toMatch(/is the golden of shots.building\.json/);
  });

  test.each([
    ['check-shards', ['check-1-of-2', 'check-2-of-2'], 1],
    ['compare-shards', ['compare-1-of-2', 'compare-2-of-2'], 0],
  ])('%s join, and every field of every case is kept', async (shards, names, exitCode) => {
    const folder = oldProject();
    const { code, results } = await folder.batch('report', shards);
    const then = names.flatMap((name) => readJson(stored(shards, name, 'results.json')).cases);
    expect([code, results.cases.length]).toEqual([exitCode, then.length]);
    expect(byName(results.cases)).toMatchObject(byName(then));
    for (const { view } of then.filter((each) => each.view)) expect(folder.list('out/report')).toContain(view);
  });

  test('its findings, trials and baseline are told in words', async () => {
    const { stdout } = await oldProject().command('report', 'compare-shards');
    for (const text of ['gamma 1.3', '--mask "0,28,20,8"', 'c_fr_fort108 #32', 'dither=ordered', '27.56 → 34.74'])
      expect(stdout).toContain(text);
  });

  test('the results of a comparison with a recording keep their draw differences and rules', async () => {
    const { results } = await project().batch('report', stored('recording-results.json'));
    expect(results.cases).toMatchObject(readJson(stored('recording-results.json')).cases);
    expect(results.cases[0].drawDifferences).toHaveLength(5);
  });

  test('its results are a baseline', async () => {
    const flags = ['--gamma', '1.1', '--no-findings', '--no-html', '--baseline', 'baseline.json'];
    const { results } = await oldProject().batch('compare', 'shots', ...flags);
    const then = readJson(stored('baseline.json')).cases;
    expect(byName(results.cases)).toMatchObject(
      byName(then.map(({ name, metrics }) => ({ name, baseline: { trend: 'same', meanError: metrics.meanError } }))),
    );
  });

  test('a survey of the same recording still says all that it said', async () => {
    const recording = packagePath('tests', 'fixtures', 'recordings', 'plain.trace');
    const { stdout } = await project().command('replay', recording, '--survey', '--json');
    expect(JSON.parse(stdout)).toMatchObject(readJson(stored('survey.json')));
  });
});
