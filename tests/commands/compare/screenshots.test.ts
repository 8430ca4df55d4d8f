import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { Transformer } from '@napi-rs/image';
import { expect, test } from 'vitest';
import { packagePath } from '../../../src/core/package-root.ts';
import { encodePng, readPng } from '../../../src/image/png.ts';
import { flipped } from '../../generators/faults.ts';
import { laidOut, windowColor } from '../../generators/screenshots.ts';
import { flat, pictureOf } from '../../support/builders.ts';
import { readJson } from '../../support/cli.ts';
import { project, tinyCapture } from '../../support/in-process.ts';
import { LAVA, shoot, shots } from './shots.ts';

const fixture = (...path) => packagePath('tests', 'fixtures', ...path);
const saved = (picture) => new Transformer(encodePng(picture));
const byName = ({ results }) => Object.fromEntries(results.cases.map((each) => [each.name, each]));

test("Wine's picture is measured as a JPEG, as a BMP, inside a border and between bars, with no flag", async () => {
  const wine = readPng(fixture('recordings', 'plain.png'));
  const files = {
    'steam.JPG': saved(wine).jpegSync(90),
    'fraps.dib': saved(wine).bmpSync(),
    'window.png': encodePng(laidOut(wine, [648, 507], [4, 23, 640, 480], windowColor)),
    'wrapper.webp': saved(laidOut(wine, [1280, 720], [160, 0, 960, 720])).webpLosslessSync(),
  };
  const capture = readJson(fixture('recordings', 'plain.capture.json'));
  const captures = Object.keys(files).map((name) => [name.replace(/\w+$/, 'json'), capture]);
  const folder = project({ ...files, ...Object.fromEntries(captures) });
  const outcome = await folder.batch('compare', '.', '--no-findings', '--no-html', '--max-mean-error', '3');
  expect(outcome.statuses).toEqual({ steam: 'passed', fraps: 'passed', window: 'passed', wrapper: 'passed' });
  const { fraps, window, wrapper } = byName(outcome);
  expect(window.metrics).toEqual(fraps.metrics);
  expect([fraps, window, wrapper].map(({ screenshotFit }) => screenshotFit)).toEqual([
    undefined,
    { kind: 'border', rect: [4, 23, 640, 480], size: { width: 648, height: 507 } },
    { kind: 'bars', rect: [160, 0, 960, 720], size: { width: 1280, height: 720 } },
  ]);
  expect(wrapper.notes).toContainEqual(expect.stringContaining('between bars, 960×720 at 160,0'));
});

test('a screenshot that is a little larger is measured whole, and one of something else is refused', async () => {
  const frame = await shoot();
  const { compare } = shots({
    larger: laidOut(frame, [144, 81], [0, 0, 144, 81]),
    wider: laidOut(frame, [170, 72], [0, 0, 170, 72]),
    other: laidOut(flipped(frame), [144, 81], [0, 0, 144, 81]),
  });
  const { larger, wider, other } = byName(await compare('--no-findings'));
  expect([larger, wider].map(({ screenshotFit }) => screenshotFit.kind)).toEqual(['scaled', 'stretched']);
  expect(other).toMatchObject({ exitCode: 2, reasons: [expect.stringMatching(/no part of it.*--screenshot-fit/)] });
});

test('--screenshot-fit beats the search, and a mask may be painted on the screenshot as it is', async () => {
  const left = pictureOf(150, 100, (x) => Array(3).fill(x < 7 + 32 ? 255 : 0));
  const screenshot = laidOut(await shoot(), [150, 100], [7, 20, 128, 72], windowColor);
  const { compare } = shots({ a: screenshot }, { 'left.bmp': saved(left).bmpSync() });
  const at = async (rect) => byName(await compare('--no-findings', '--mask', 'left.bmp', '--screenshot-fit', rect)).a;
  expect((await at('7,20,128,72')).metrics).toMatchObject({ meanError: 0, pixels: (128 - 32) * 72 });
  expect((await at('crop')).screenshotFit).toMatchObject({ kind: 'cropped', rect: [0, 0, 128, 72] });
  expect((await at('30,20,128,72')).reasons[0]).toMatch(/does not hold the frame, 128×72 at 30,20/);
});

test('a lossless screenshot is taken before a JPEG, a candidate may be a WebP, and a TGA is to be converted', async () => {
  const frame = await shoot();
  const { compare } = shots(
    { both: undefined, targa: undefined, theirs: frame },
    {
      'shots/both.json': { ...LAVA, native_frame_png: 'frame.png' },
      'shots/frame.jpg': saved(frame).jpegSync(50),
      'shots/frame.bmp': saved(frame).bmpSync(),
      'shots/targa.tga': saved(frame).tgaSync(),
      'mine/both.webp': saved(frame).webpLosslessSync(),
      'mine/both.tga': saved(frame).tgaSync(),
      'mine/targa.png': encodePng(frame),
      'mine/theirs.tga': saved(frame).tgaSync(),
    },
  );
  const { both, targa, theirs } = byName(await compare('--candidate', 'mine', '--no-findings'));
  expect(both.metrics.meanError).toBe(0);
  expect(both.notes).toContain('the screenshot is frame.bmp, and not frame.jpg beside it');
  for (const { reasons } of [targa, theirs]) expect(reasons[0]).toMatch(/TGA files are not read; convert it to PNG/);
});

test('a JPEG is found under the endings that Windows gives it', async () => {
  const jpeg = saved(await shoot()).jpegSync();
  const { compare } = shots({ a: undefined, b: undefined }, { 'shots/a.jfif': jpeg, 'shots/b.JPE': jpeg });
  expect((await compare('--no-findings')).statuses).toEqual({ a: 'measured', b: 'measured' });
});

test('diff takes any format, and pairs pictures whose names differ only in it', async () => {
  const grey = flat(8, 8, 100);
  const folder = project({
    'a/one.png': encodePng(grey),
    'b/one.bmp': saved(grey).bmpSync(),
    'a/two.png': encodePng(grey),
    'a/two.jpg': saved(grey).jpegSync(),
    'b/two.jpg': saved(grey).jpegSync(),
    'shot.tga': saved(grey).tgaSync(),
    'cut.bmp': saved(grey).bmpSync().subarray(0, 200),
  });
  expect((await folder.batch('diff', 'a/one.png', 'b/one.bmp')).code).toBe(0);
  expect((await folder.batch('diff', 'cut.bmp', 'cut.bmp')).code).toBe(2);
  expect((await folder.batch('diff', 'a', 'b')).statuses).toEqual({
    'one.png': 'passed',
    'two.jpg': 'passed',
    'two.png': 'missing',
  });
  expect((await folder.command('diff', 'a/one.png', 'shot.tga')).stdout).toContain('convert it to PNG');
});

test('a golden stays a PNG', async () => {
  const folder = project({ 'a.json': tinyCapture() });
  await folder.check('a.json', '--update');
  folder.write('gold/a.render.png', new Transformer(readFileSync(folder.at('gold/a.render.png'))).bmpSync());
  expect((await folder.check('a.json')).results.cases[0].reasons.join()).toContain('not a PNG but a BMP');
});

// Other systems hold no such name.
test.runIf(process.platform === 'linux')('a name that is not UTF-8 is called so, and no case vanishes', async () => {
  const folder = project({ 'shots/good.json': tinyCapture(), 'a.png': encodePng(flat(8, 8, 0)) });
  const inCp1251 = (path) => Buffer.concat([Buffer.from(folder.at('shots/')), Buffer.from(path, 'latin1')]);
  mkdirSync(inCp1251('\xe1\xe0\xe7\xe0'));
  for (const path of ['\xea\xe0\xe4\xf0 1.json', '\xe1\xe0\xe7\xe0/2.json', '\xe1\xe0\xe7\xe0/notes.txt'])
    writeFileSync(inCp1251(path), JSON.stringify(tinyCapture()));
  const { results } = await folder.check('shots', '--update');
  expect(results.cases.filter(({ exitCode }) => exitCode === 2).map(({ reasons }) => reasons[0])).toEqual(
    Array(2).fill(expect.stringContaining('its name is not UTF-8')),
  );
  // This is what Node makes of such an argument.
  const named = 'shots/\uFFFD\uFFFD\uFFFD\uFFFD 1.json';
  for (const args of [[named], ['compare', named], ['diff', 'a.png', named]]) {
    const { code, stdout, stderr } = await folder.command(...args);
    expect([code, stdout + stderr]).toEqual([2, expect.stringContaining('its name is not UTF-8')]);
  }
});

test("bars are found in a screenshot that happens to have the screen's own size", async () => {
  const { compare } = shots({ a: laidOut(await shoot(), [128, 72], [16, 9, 96, 54]) });
  expect(byName(await compare('--no-findings')).a.screenshotFit).toMatchObject({ kind: 'bars', rect: [16, 9, 96, 54] });
});
