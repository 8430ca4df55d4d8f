import { expect, test } from 'vitest';
import { encodePng } from '../../../src/image/png.ts';
import { swapped, toned } from '../../generators/faults.ts';
import { flat } from '../../support/builders.ts';
import { expectRemediesToHold, LAVA, shoot, shots } from './shots.ts';

const render = await shoot();

/** Halved first, so that no level saturates. */
const lifted = (levels) => toned(render, (level) => (level >> 1) + levels);

test('a candidate is measured three ways, and it is the one that passes or fails', async () => {
  const { compare } = shots({ a: lifted(0) }, { 'mine/A.render.png': encodePng(lifted(3)) });
  const run = (...flags) => compare('--candidate', 'mine', ...flags);
  const [alone] = (await compare()).results.cases;
  const { results, stderr } = await run('--max-mean-error', '3');
  const [result] = results.cases;
  expect(result).toMatchObject({ status: 'passed', metrics: { meanError: 3, biasRgb: [3, 3, 3] } });
  expect(result.candidate).toMatchObject({ reference: 'screenshot', renderAgainstScreenshot: alone.metrics });
  expect(result.candidate.againstRender.biasRgb[0]).toBeCloseTo(3 - alone.metrics.biasRgb[0], 9);
  expect(stderr).toContain('the candidate has offset +3, compared with the screenshot');
  expect((await run('--offset', '3')).stderr).toContain('before any adjustment: the candidate 3, our render');
  await expectRemediesToHold(result, run);
});

test("without a screenshot ours is the reference, and the candidate's error is charged to our objects", async () => {
  const { compare } = shots({ a: null }, { 'mine/a.png': encodePng(await shoot({ hideObjects: ['0'] })) });
  const run = (...flags) => compare('--candidate', 'mine', ...flags);
  const [result] = (await run('--explain')).results.cases;
  expect(result.candidate.reference).toBe('render');
  expect(result.causes.object[0].name).toBe('generator #0');
  expect(result.findings.map(({ text }) => text)).toEqual(['generator #0 is absent from its place in the candidate']);
  await expectRemediesToHold(result, run);
});

test('a raw frame is read in the byte order that fits, unless its name or a flag settles it', async () => {
  const [rgba, bgra] = [render, swapped(render)].map(({ pixels }) =>
    pixels.map((level, at) => (at % 4 === 3 ? 0 : level)),
  );
  const { compare } = shots(
    { a: null, b: null, c: null },
    { 'mine/a.rgba': rgba, 'mine/b.rgba': bgra, 'mine/c.bgra': bgra },
  );
  const guessed = await compare('--candidate', 'mine');
  expect(guessed.results.cases.map(({ metrics }) => metrics.meanError)).toEqual([0, 0, 0]);
  expect(guessed.stderr).toContain('fit better as BGRA');
  // A guess must not decide a verdict.
  const limited = await compare('--candidate', 'mine', '--max-difference', '0');
  expect(limited.statuses).toEqual({ a: 'passed', b: 'changed', c: 'passed' });
  expect(limited.stderr).toContain('--candidate-bytes bgra');
  await compare('--candidate', 'mine', '--candidate-bytes', 'rgba', '--out', 'before');
  const held = await compare('--candidate', 'mine', '--baseline', 'before/compare', '--fail-on-worse');
  expect(held.results.cases.find(({ name }) => name === 'b').baseline.trend).toBe('same');
  const told = await compare('--candidate', 'mine', '--max-difference', '0', '--candidate-bytes', 'rgba');
  expect(told.statuses).toEqual({ a: 'passed', b: 'changed', c: 'changed' });
});

test('a frame that is absent, doubled or of another size fails its own case, and a stray one is counted', async () => {
  const png = encodePng(render);
  const files = {
    'mine/good.png': png,
    'mine/twice.png': png,
    'mine/twice.rgba': render.pixels,
    'mine/small.png': encodePng(flat(4, 4, 0)),
    'mine/short.rgba': render.pixels.subarray(4),
    'mine/named.png': png,
    'shots/named.json': { ...LAVA, native_frame_png: 'lost.png' },
    'mine/stray.png': png,
  };
  const { compare } = shots({ good: null, absent: null, twice: null, small: null, short: null }, files);
  const { results } = await compare('--candidate', 'mine');
  expect(results.cases.map(({ name, reasons }) => `${name}: ${reasons}`)).toEqual([
    expect.stringMatching(/^absent: no frame of the candidate/),
    expect.stringMatching(/^named: .*no screenshot beside it/),
    expect.stringMatching(/^short: .*expected 4 for each pixel of 128×72/),
    expect.stringMatching(/^small: .*is 4×4; expected 128×72/),
    expect.stringMatching(/^twice: .*could both be/),
    'good: ',
  ]);
  expect(results.passedOver).toContainEqual(expect.stringMatching(/stray.png$/));
});

test('shards that saw other frames of the candidate are not joined', async () => {
  const { compare, write, batch } = shots(
    { a: null, b: null },
    { 'mine/a.rgba': render.pixels, 'mine/b.rgba': render.pixels },
  );
  await compare('--candidate', 'mine', '--shard', '1/2');
  write('mine/a.rgba', lifted(1).pixels);
  await compare('--candidate', 'mine', '--shard', '2/2');
  expect((await batch('report', 'out')).stderr).toContain('different captures or other input files');
});
