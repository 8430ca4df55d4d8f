import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { adjustPicture } from '../../../src/image/adjust.ts';
import { measureLevels } from '../../../src/image/metrics.ts';
import { decodePng, encodePng } from '../../../src/image/png.ts';
import {
  convolved,
  flipped,
  gaussian,
  randomOf,
  rescaled,
  shifted,
  sixteenBit,
  swapped,
  toned,
  withHud,
} from '../../generators/faults.ts';
import { pictureOf } from '../../support/builders.ts';
import { demoCapture } from '../../support/cli.ts';
import { project } from '../../support/in-process.ts';
import { expectRemediesToHold, LAVA, shoot, shots } from './shots.ts';

const render = await shoot();

const gamma = (picture, value) => toned(picture, (level) => Math.round(255 * (level / 255) ** (1 / value)));
const painted = (picture, isPainted) =>
  pictureOf(picture.width, picture.height, (x, y) =>
    isPainted(x, y) ? [0, 200, 90] : [...picture.pixels.subarray(4 * (y * picture.width + x)).subarray(0, 3)],
  );
/** A ring, which no few rectangles cover. */
const ringed = (picture) => painted(picture, (x, y) => Math.abs(Math.hypot(x - 64, y - 36) - 28) < 2.5);
const kindsOf = ({ findings }) => findings.map(({ kind }) => kind);

async function compared(screenshot, ...flags) {
  const folder = shots({ a: screenshot });
  const outcome = await folder.compare(...flags);
  return { ...folder, ...outcome, result: outcome.results.cases[0] };
}

test.each([
  ['tone', /^--gamma 1.18$/, (picture) => gamma(picture, 1.18)],
  ['tone', /^--offset -6$/, (picture) => toned(picture, (level) => level - 6)],
  ['tone', /^--gain 0.9,1,1.2$/, (picture) => toned(picture, (level, channel) => level * [0.9, 1, 1.2][channel])],
  ['channels', /^--flip$/, flipped],
  ['channels', /^--swap-red-blue$/, swapped],
  ['colour-depth', /^--colour-depth truncated$/, (picture) => sixteenBit(picture, 'truncation', 'zeros')],
  ['colour-depth', /^--colour-depth rounded$/, (picture) => sixteenBit(picture, 'rounding', 'scaling')],
  ['colour-depth', /^--colour-depth dithered$/, (picture) => sixteenBit(picture, 'error diffusion', 'repeated bits')],
  ['blur', /^--blur gauss:1.(2|19|21)$/, (picture) => convolved(picture, gaussian(1.2))],
  ['blur', /^--blur scale:2$/, (picture) => rescaled(picture, 2, 'box', 'bilinear')],
  ['shift', /^--shift -3,2$/, (picture) => shifted(picture, -3, 2, 'black')],
  ['overlay', /^--mask 0,60,128,12$/, (picture) => painted(picture, (_, y) => y >= 60)],
  ['overlay', /^--mask out\/compare\/masks\/\w+\.png$/, ringed],
])('%s is the one finding, and its remedy %s gives the stated error', async (kind, remedy, spoil) => {
  const { result, compare } = await compared(spoil(render));
  expect(kindsOf(result)).toEqual([kind]);
  expect(result.findings[0].remedy.join(' ')).toMatch(remedy);
  expect(result.findings[0].share).toBeGreaterThan(0.9);
  await expectRemediesToHold(result, compare);
});

test('several causes are taken out in turn, and their fields in a suite do what their flags do', async () => {
  const screenshot = withHud(
    sixteenBit(gamma(shifted(render, 2, 0, 'repeated'), 0.8), 'ordered dither', 'scaling'),
    randomOf(3),
    0.6,
  );
  const { result, compare, write, batch } = await compared(screenshot);
  expect(kindsOf(result).sort()).toEqual(['colour-depth', 'overlay', 'shift', 'tone']);
  expect(result.findings.at(-1).meanError).toBeLessThan(0.02 * result.metrics.meanError);
  await expectRemediesToHold(result, compare);

  write('suite.json', {
    cases: [Object.assign({ capture: 'shots/a.json' }, ...result.findings.map(({ fields }) => fields))],
  });
  const { results } = await batch('compare', 'suite.json', '--demo');
  expect(results.cases[0].metrics.meanError).toBe(result.findings.at(-1).meanError);
});

test('equal pictures give no finding, and grain that no encoder gives is unexplained', async () => {
  const random = randomOf(1);
  const noisy = toned(render, (level) => level + 12 * (random() - random()));
  const { results } = await shots({ equal: render, noisy }).compare();
  expect(results.cases.map(({ name, findings }) => [name, findings])).toEqual([
    ['noisy', [expect.objectContaining({ kind: 'unexplained', share: 1 })]],
    ['equal', []],
  ]);
});

test('without drawing again, a turned camera is not a shift, and another hour is not a tone', async () => {
  const { results } = await shots({
    hour: await shoot({ atmosphereSeconds: 60 }),
    turned: await shoot({ camera: { yaw: 2 } }),
  }).compare();
  expect(results.cases.map(kindsOf)).toEqual([['unexplained'], ['unexplained']]);
  expect(results.cases.find(({ name }) => name === 'turned').findings[0].text).toMatch(/camera differs; --explain/);
});

test("half a pixel each way, as between Direct3D 7's pixel centres and those of later APIs, is a shift", async () => {
  const { result } = await compared(convolved(render, [1, 1, 0]));
  expect(result.findings.map(({ remedy }) => remedy)).toEqual([['--shift', '0.5,0.5']]);
});

test('an even shift by a fraction is a shift too', async () => {
  const { result, compare } = await compared(convolved(shifted(render, 5, 0, 'repeated'), [0.3, 0.7, 0]));
  expect(result.findings.map(({ remedy }) => remedy)).toEqual([['--shift', '5.3,0.3']]);
  await expectRemediesToHold(result, compare);
});

test.each([0, 255])('a blank picture of level %i is called that, and not a tone', async (level) => {
  const { result } = await compared(toned(render, () => level));
  expect(result.findings).toMatchObject([
    { kind: 'unexplained', text: `the screenshot is blank: every pixel is ${level},${level},${level}` },
  ]);
});

test('what is left after a shift that the user gave is not blamed on the camera, nor is heavy noise', async () => {
  const random = randomOf(4);
  const noisy = toned(render, (level) => level + 60 * (random() - random()));
  const shiftedAndNoisy = toned(convolved(render, [0.3, 0.7, 0]), (level) => level + 3 * (random() - random()));
  const texts = [await compared(noisy), await compared(shiftedAndNoisy, '--shift', '0.3,0.3')].map(
    ({ result }) => result.findings.at(-1).text,
  );
  expect(texts).toEqual([
    expect.stringMatching(/^no tone, shift, blur or overlay accounts for it; --explain/),
    expect.stringMatching(/^no tone.*; an adjustment that you gave is not fitted again/),
  ]);
});

test('a missing object is not an overlay, and the headline names it', async () => {
  const { result } = await compared(await shoot({ hideObjects: ['0'] }));
  expect(result.findings).toEqual([expect.objectContaining({ kind: 'unexplained', object: 'generator #0' })]);
  expect(result.reasons[0]).toMatch(/^\d+% of the error is generator #0/);
});

test.each([
  ['camera', { camera: { roll: 2, fov: 3 } }, /^--turn-camera 0,0,(2|1.99|2.01) --widen-camera (3|2.9\d|3.0\d)$/],
  ['phase', { atmosphereSeconds: 300 }, /^--atmosphere-seconds (300|299.9|300.1)/],
  ['object', { hideObjects: ['0'] }, /^--hide-object 0$/],
  ['object', { moveObjects: [{ object: '0', by: [0, 9, 0] }] }, /^--move-object 0:-?0[.\d]*,[89][.\d]*,/],
  ['rule', { rules: { water: 'plain' } }, /^--rule water=plain$/],
])('--explain finds the %s of %j, and its remedy gives the stated error', async (kind, truth, remedy) => {
  const { result, compare } = await compared(await shoot(truth), '--explain');
  expect(kindsOf(result)).toEqual([kind]);
  expect(result.findings[0].remedy.join(' ')).toMatch(remedy);
  expect(result.findings[0].object).toBe(kind === 'object' ? 'generator #0' : undefined);
  await expectRemediesToHold(result, compare);
});

test('night vision is not taken for a tone, even beside one, and 16 bits show in its green', async () => {
  const night = await shoot({ rules: { 'night-vision': 'on' } });
  const screenshot = sixteenBit(
    toned(night, (level) => Math.round(0.85 * level)),
    'rounding',
    'zeros',
  );
  expect(kindsOf((await compared(screenshot, '--explain')).result).sort()).toEqual(['colour-depth', 'rule', 'tone']);
});

test('rules that give the same picture are all named', async () => {
  const folder = project({
    'a.json': {
      ...JSON.parse(readFileSync(demoCapture('shelter'), 'utf8')),
      viewport: [0, 0, 128, 72],
      geometry_projection: null,
    },
  });
  await folder.command('a.json', '--demo', '--rule', 'light-discs=off');
  folder.write('a.png', readFileSync(folder.at('out/a.render.png')));
  const [{ findings }] = (await folder.batch('compare', 'a.json', '--demo', '--explain')).results.cases;
  expect(findings.map(({ text }) => text)).toEqual([expect.stringMatching(/quality=0 better \(or light-discs=off, /)]);
});

test('--explain finds causes of the scene beside those of the picture', async () => {
  const screenshot = swapped(gamma(await shoot({ hideObjects: ['0'], rules: { water: 'plain' } }), 1.3));
  const { result, compare } = await compared(screenshot, '--explain');
  expect(kindsOf(result).sort()).toEqual(['channels', 'object', 'rule', 'tone']);
  await expectRemediesToHold(result, compare);
});

test('--fit-atmosphere does not take a gamma for another hour', async () => {
  const folder = shots({ a: gamma(render, 1.3) });
  folder.write('shots/a.json', { ...LAVA, atmosphere_seconds: null });
  const [result] = (await folder.compare('--fit-atmosphere')).results.cases;
  expect(Math.abs(result.fit.seconds - LAVA.atmosphere_seconds)).toBeLessThan(2);
  expect(kindsOf(result)).toEqual(['tone']);
});

test('what most frames share leads the summary, in the terminal and in Markdown, also when shards are joined', async () => {
  const folder = shots({
    a: gamma(render, 1.18),
    b: gamma(flipped(render), 1.18),
    c: gamma(render, 0.7),
    same: render,
  });
  const whole = await folder.compare('--markdown', 'summary.md');
  expect(whole.results.findings).toEqual([expect.objectContaining({ remedy: ['--gamma', '1.18'], cases: ['a', 'b'] })]);
  const line = /in 2 of 3 differing frames, the screenshot has gamma 1.18 \(brighter\): .*; apply it with --gamma 1.18/;
  expect(whole.stderr.split('Over the batch:\n')[1].split('\n')[0]).toMatch(line);
  expect(folder.read('summary.md').split('\n')[2]).toMatch(line);
  expect(folder.read('summary.md')).toContain('apply it with --flip for a mean error of');
  for (const shard of ['1/2', '2/2']) await folder.compare('--shard', shard, '-o', 'shards');
  expect((await folder.batch('report', 'shards')).results.findings).toEqual(whole.results.findings);
});

test('a written mask outlasts later runs and edits, and a joined report has its own copy', async () => {
  const { result, compare, batch, list, write, read } = await compared(ringed(render));
  const [, path] = result.findings[0].remedy;
  await compare('--no-findings');
  expect(list('out/compare/masks')).toHaveLength(1);
  write(path, 'touched up');
  const again = (await compare()).results.cases[0];
  expect(read(path)).toBe('touched up');
  await expectRemediesToHold(again, compare);

  await compare('--shard', '1/1', '-o', 'shards');
  const [joined] = (await batch('report', 'shards')).results.cases;
  expect(joined.findings[0].remedy[1]).toMatch(/^out\/report\/masks\//);
  await expectRemediesToHold(joined, compare);
});

test("the report's page can make each finding's picture from what its view holds", async () => {
  const { result: found, at } = await compared(swapped(await shoot({ hideObjects: ['0'] })), '--explain');
  const viewOf = (path) => JSON.parse(readFileSync(path, 'utf8').slice('receiveView('.length, -3));
  const view = viewOf(at(`out/compare/${found.view}`));
  const decoded = (png) => decodePng(Buffer.from(png, 'base64'), 'view');
  const expected = decoded(view.expected);
  const errors = view.findings.map(({ picture = view.actual, adjustments }) => {
    const actual = adjustPicture(decoded(picture), adjustments, expected);
    return measureLevels({ expected, actual }).meanError;
  });
  expect(errors).toEqual(found.findings.map(({ meanError }) => meanError));
  expect(errors).toHaveLength(2);
});

test.each([
  ['A', ['spoilt.png', 'plain.png']],
  ['B', ['plain.png', 'spoilt.png']],
])('diff finds that %s is blurred and 16-bit', async (side, files) => {
  const spoilt = sixteenBit(convolved(render, [1, 1, 1]), 'rounding', 'zeros');
  const { batch } = project({ 'plain.png': encodePng(render), 'spoilt.png': encodePng(spoilt) });
  const diff = (...flags) => batch('diff', ...files, ...flags);
  const [result] = (await diff()).results.cases;
  expect(result.findings.map(({ text }) => text).sort()).toEqual([
    `${side} is 16-bit, rounded and not dithered`,
    `${side} is blurred by a box of 3 px`,
  ]);
  await expectRemediesToHold(result, diff);
});

test('equal files are still measured when one is to be adjusted', async () => {
  const { batch } = project({ 'a.png': encodePng(render) });
  expect((await batch('diff', 'a.png', 'a.png', '--flip')).code).toBe(1);
});

test.each([
  [['--explain', '--no-findings'], 'not both'],
  [['--candidate-bytes', 'bgra'], 'needs --candidate'],
  [['--gamma', '0'], '--gamma is 0'],
  [['--gain', '1,2'], 'or three for red, green and blue'],
  [['--blur', 'gauss:0'], '--blur is "gauss:0"'],
  [['--blur', 'gauss:900'], 'a size below 16'],
  [['--shift', '500,0'], 'leaves no pixel to measure'],
  [['--widen-camera', '170'], 'leaves no field of view'],
  [['--move-object', 'dragon:1,2,3'], '--move-object: '],
  [['--move-object', '0'], 'as in 8:12.5,-3,0'],
])('%j is refused', async (flags, text) => {
  const { code, stderr } = await shots({ a: render }).compare(...flags);
  expect([code, stderr]).toEqual([2, expect.stringContaining(text)]);
});

const NOON = { ...JSON.parse(readFileSync(demoCapture('noon'), 'utf8')), viewport: [0, 0, 400, 226] };
NOON.geometry_projection &&= { ...NOON.geometry_projection, viewport: NOON.viewport };

async function noonProject(...hidden) {
  const folder = project({ 'shots/noon.json': NOON });
  const draw = async (...flags) => {
    await folder.command('shots/noon.json', '--demo', ...flags);
    return readFileSync(folder.at('out/noon.render.png'));
  };
  return { ...folder, whole: await draw(), without: await draw('--hide-object', ...hidden) };
}

test('an object that a candidate lacks is not paint on the reference, with a screenshot or without', async () => {
  const { write, batch, whole, without } = await noonProject('9');
  write('mine/noon.png', without);
  const findings = async () =>
    (await batch('compare', 'shots', '--demo', '--candidate', 'mine')).results.cases[0].findings;
  const named = [{ kind: 'unexplained', object: 'tank_cannon_8_25 #9' }];
  expect(await findings()).toMatchObject(named);
  write('shots/noon.png', whole);
  expect(await findings()).toMatchObject(named);
});

test('an absent object has not moved under a dark panel of the HUD', async () => {
  const { write, batch, without } = await noonProject('8');
  const picture = decodePng(without, 'noon');
  for (let y = 13; y < 68; y++) for (let x = 333; x < 388; x++) picture.pixels.set([10, 40, 20], 4 * (400 * y + x));
  write('shots/noon.png', encodePng(picture));
  const [{ findings }] = (await batch('compare', 'shots', '--demo', '--explain')).results.cases;
  expect(findings.map(({ remedy }) => remedy.join(' '))).toEqual(['--mask 333,13,55,55', '--hide-object 8']);
});
