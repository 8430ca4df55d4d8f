import { readFileSync } from 'node:fs';
import { Transformer } from '@napi-rs/image';
import { expect, test } from 'vitest';
import { packagePath } from '../../../src/core/package-root.ts';
import { cluesOf } from '../../../src/explain/clues.ts';
import { fitPlacement } from '../../../src/explain/fit/placement.ts';
import { remainderOf } from '../../../src/explain/noise.ts';
import { fitPicture } from '../../../src/explain/picture-fit.ts';
import { meanErrorOf } from '../../../src/image/metrics.ts';
import { wholeOf } from '../../../src/image/picture.ts';
import { decodePng, encodePng } from '../../../src/image/png.ts';
import { resize } from '../../../src/image/resample.ts';
import { toned } from '../../generators/faults.ts';
import { laidOut } from '../../generators/screenshots.ts';
import { pictureOf } from '../../support/builders.ts';
import { demoCapture, readJson } from '../../support/cli.ts';
import { project } from '../../support/in-process.ts';
import { expectRemediesToHold, LAVA, shoot } from './shots.ts';

const fixture = (name) => packagePath('tests', 'fixtures', 'recordings', name);
const CAPTURE = { ...LAVA, viewport: [0, 0, 256, 144] };
const render = await shoot({ capture: CAPTURE });
const jpeg = (picture, quality) => new Transformer(encodePng(picture)).jpegSync(quality);
const asVideo = (png, quality = 85) => new Transformer(new Transformer(png).webpSync(quality)).pngSync();
const colorAt = ({ pixels, width }, x, y) => [...pixels.subarray(4 * (y * width + x)).subarray(0, 3)];
const kindsOf = ({ findings }) => findings.map(({ kind }) => kind);

/** `alphaAt` gives how much of `color` each pixel takes. */
const painted = (picture, color, alphaAt) =>
  pictureOf(picture.width, picture.height, (x, y) =>
    colorAt(picture, x, y).map((level, channel) => Math.round(level + alphaAt(x, y) * (color[channel] - level))),
  );

async function compared(name, file, flags = [], capture = CAPTURE) {
  const folder = project({ 'a.json': capture, [name]: file });
  const outcome = await folder.batch('compare', 'a.json', '--demo', '--no-html', ...flags);
  return { ...outcome, result: outcome.results.cases[0] };
}

/** Four frames, each turned by an eighth or three eighths of a pixel, as four samples a pixel lie. */
async function antialiased() {
  const degrees = (pixels) => (pixels * 2 * Math.tan(CAPTURE.field_of_view_radians / 2) * 180) / (256 * Math.PI);
  const frames = [];
  for (const [right, up] of [
    [-1, -3],
    [3, -1],
    [-3, 1],
    [1, 3],
  ])
    frames.push(await shoot({ capture: CAPTURE, turnCamera: [degrees(right / 8), degrees(up / 8), 0] }));
  const pixels = render.pixels.map((_, at) => Math.round(frames.reduce((sum, each) => sum + each.pixels[at], 0) / 4));
  return { ...render, pixels };
}

test("Wine's picture is a match, and says so", async () => {
  const folder = project({
    'a.json': readJson(fixture('plain.capture.json')),
    'a.png': readFileSync(fixture('plain.png')),
  });
  const args = ['compare', 'a.json', '--no-html', '--rule', 'fog-by-blend=fx'];
  const { results } = await folder.batch(...args);
  expect(results.cases[0].findings).toMatchObject([{ kind: 'noise', share: 1 }]);
  expect(results.cases[0].reasons).toEqual([
    expect.stringMatching(/^the pictures match, but for noise: another rasteriser/),
  ]);
  expect(results.cases[0].coverage).not.toEqual({});
  expect((await folder.command(...args)).stdout).not.toMatch(/unexplained|coverage/);
});

test.each([
  ['a.jpg', /^JPEG compression; .* own JPEG tables/, async () => jpeg(render, 80)],
  ['a.webp', /^WebP compression/, async () => new Transformer(encodePng(render)).webpSync(85)],
  ['a.png', /^video or other lossy/, async () => asVideo(encodePng(render))],
  ['a.png', /^antialiasing/, async () => encodePng(await antialiased())],
  [
    'a.jpg',
    /^JPEG compression and scaling from 192×108; .* own JPEG tables/,
    async () => jpeg(laidOut(render, [192, 108], [0, 0, 192, 108]), 70),
  ],
  ['a.png', /^scaling from 384×216/, async () => encodePng(laidOut(render, [384, 216], [0, 0, 384, 216]))],
])('%s with the noise %s has no other finding, and the same metrics and verdict', async (name, text, make) => {
  const file = await make();
  const { result } = await compared(name, file, ['--max-mean-error', '0.01']);
  const { meanError } = result.metrics;
  expect(result.findings).toEqual([{ kind: 'noise', text: expect.stringMatching(text), share: 1, meanError }]);
  expect(result.status).toBe('changed');
  expect((await compared(name, file, ['--no-findings'])).result.metrics).toEqual(result.metrics);
});

test('diff finds the JPEG on either side', async () => {
  const folder = project({ 'a.jpg': jpeg(render, 80), 'b.png': encodePng(render) });
  for (const names of [
    ['a.jpg', 'b.png'],
    ['b.png', 'a.jpg'],
  ])
    expect(kindsOf((await folder.batch('diff', ...names, '--no-html')).results.cases[0])).toEqual(['noise']);
});

// ImageMagick wrote the file from Wine's picture, at quality 75.
test("flat colours that a JPEG rounds another way in Wine's picture than in ours are noise", async () => {
  const { results } = await project({}).batch('diff', fixture('water.bundle.zip'), fixture('water.jpg'), '--no-html');
  expect(kindsOf(results.cases[0])).toEqual(['noise']);
});

test.each([
  ['water', 'a.webp', (png) => new Transformer(png).webpSync(80)],
  ['plain', 'a.jpg', (png) => new Transformer(new Transformer(png).jpegSync(75)).jpegSync(90)],
  // As ffmpeg's way to luma and chroma and back leaves it.
  ['plain', 'a.png', (png) => encodePng(toned(decodePng(asVideo(png), 'video'), (level) => level - 1.4))],
])("Wine's %s is noise as %s that was saved badly", async (name, file, save) => {
  const { batch } = project({ [file]: save(readFileSync(fixture(`${name}.png`))) });
  const { results } = await batch('diff', fixture(`${name}.bundle.zip`), file, '--no-html');
  expect(kindsOf(results.cases[0])).toEqual(['noise']);
});

test("a codec's blocks on flat colours are no sign of another camera", async () => {
  const expected = decodePng(asVideo(readFileSync(fixture('water.png')), 80), 'video');
  const actual = decodePng(readFileSync(fixture('water.png')), 'water');
  expect(fitPlacement({ expected, actual }, {})).toMatchObject({ moves: {}, isWarped: false });
});

test('a JPEG does not hide 36 wrong pixels, and the finding says where they are', async () => {
  const wrong = painted(render, [0, 0, 0], (x, y) => 0.6 * Number(x >= 30 && x < 36 && y >= 20 && y < 26));
  const { result } = await compared('a.jpg', jpeg(wrong, 80));
  expect(kindsOf(result)).toEqual(['unexplained']);
  expect(result.findings[0].text).toMatch(/lies within \d\d?×\d\d? at 2\d,(1\d|20), and the rest is as faint as JPEG/);
  // The patch has a thousandth of the pixels, and each is off by some tens of levels where the JPEG's are off by a few.
  expect(result.findings[0].share).toBeGreaterThan(0.002);
  expect(result.findings[0].share).toBeLessThan(0.1);
});

test('another texture filter is found under a JPEG', async () => {
  const file = jpeg(await shoot({ capture: CAPTURE, edits: ['all:filter=point'] }), 82);
  const { result } = await compared('a.jpg', file, ['--explain']);
  expect(result.findings.map(({ kind, remedy }) => remedy?.at(-1) ?? kind)).toEqual([
    expect.stringMatching(/filter=point$/),
    'noise',
  ]);
});

test('our picture rounds as the JPEG did, so that a rasteriser costs no more under it than without', async () => {
  const theirs = await shoot({ capture: CAPTURE, raster: 'hardware' });
  const { result } = await compared('a.jpg', jpeg(theirs, 80));
  const [, levels] = /off by ([\d.]+) levels/.exec(result.findings[0].text);
  expect(Number(levels)).toBeLessThan(meanErrorOf({ expected: theirs, actual: render }));
});

test('a sharper filter is found under video, though the codec has removed most of its detail', async () => {
  const file = asVideo(encodePng(await shoot({ capture: CAPTURE, edits: ['terrain:filter=no-mip'] })), 75);
  const { result } = await compared('a.png', file, ['--explain']);
  expect(result.findings.map(({ kind, remedy }) => remedy?.at(-1) ?? kind)).toEqual([
    expect.stringMatching(/filter=no-mip$/),
    'noise',
  ]);
  expect(result.findings[1].share).toBeLessThan(1);
});

test('the finer mip levels of a frame of twice the size are no fault, and its remedies hold for the plain frame', async () => {
  const large = await shoot({ capture: { ...LAVA, viewport: [0, 0, 256, 144] }, edits: ['models:specular=off'] });
  const file = encodePng(resize(large, wholeOf(large), { width: 128, height: 72 }));
  const { result } = await compared('a.png', file, ['--explain'], LAVA);
  expect(result.findings).toMatchObject([
    { remedy: ['--edit', 'models:specular=off'] },
    { kind: 'noise', text: expect.stringMatching(/^antialiasing; our picture drawn at twice the size/) },
  ]);
  await expectRemediesToHold(result, (...flags) => compared('a.png', file, flags, LAVA));
});

test('a shadow that creeps a pixel up a foot is noise, and the same line on a wall is not', () => {
  const isWall = (x, y) => x >= 16 && x < 48 && y >= 8 && y < 40;
  const owners = Int32Array.from({ length: 64 * 64 }, (_, at) => Number(isWall(at % 64, at >> 6)));
  const draws = ['terrain', 'hall #0'].map((object) => ({ pass: 'opaque', object }));
  const picture = pictureOf(64, 64, (x, y) => (isWall(x, y) ? [200, 200, 200] : [190, 200, 190]));
  const isNoise = (row) => {
    const lined = painted(picture, [0, 0, 0], (x, y) => 0.5 * Number(isWall(x, y) && y === row && x < 26));
    const target = { picture: lined, adjustments: {}, isUnpainted: true };
    return 'noiseText' in remainderOf(fitPicture(target, { picture, clues: cluesOf(owners, draws, 64) }));
  };
  expect([isNoise(39), isNoise(20)]).toEqual([true, false]);
});

test('the ringing of black bars in a JPEG is noise', async () => {
  const file = jpeg(laidOut(render, [256, 218], [0, 37, 256, 144]), 85);
  expect(kindsOf((await compared('a.jpg', file)).result)).toEqual(['noise']);
});

test('a screenshot without colour is called that', async () => {
  const grey = pictureOf(256, 144, (x, y) => Array(3).fill(colorAt(render, x, y)[1]));
  const { result } = await compared('a.png', encodePng(grey), ['--gain', '1']);
  expect(result.findings.at(-1).text).toMatch(/^the screenshot has no colour, only greys/);
});

test('a small yellow counter is found under a JPEG', async () => {
  const isStroke = (x, y) => x >= 10 && x < 38 && y >= 8 && y < 17 && x % 7 !== 2 && (y % 4 === 0 || x % 7 === 3);
  const { result } = await compared(
    'a.jpg',
    jpeg(
      painted(render, [255, 255, 0], (x, y) => Number(isStroke(x, y))),
      80,
    ),
  );
  expect(kindsOf(result)).toEqual(['overlay', 'noise']);
  expect(result.findings[0].text).toMatch(/: [23]\d×\d+ at \d+,\d$/);
});

test('a panel with a soft edge is an overlay', async () => {
  const ramp = (pixels) => Math.min(Math.max(pixels / 8, 0), 1);
  const alphaAt = (x, y) => 0.7 * ramp(Math.min(x - 20, 100 - x)) * ramp(Math.min(y - 85, 135 - y));
  const { result } = await compared('a.png', encodePng(painted(render, [40, 120, 160], alphaAt)));
  expect(kindsOf(result)).toEqual(['overlay']);
  expect(result.findings[0].share).toBeGreaterThan(0.9);
});

test('a camera that stood 20 units to the side is that, even in a screenshot that was enlarged', async () => {
  const capture = { ...readJson(demoCapture('noon')), viewport: [0, 0, 192, 108], geometry_projection: null };
  const { result } = await compared(
    'a.png',
    encodePng(laidOut(await shoot({ capture, moveCamera: [20, 0, 0] }), [288, 162], [0, 0, 288, 162])),
    ['--explain'],
    capture,
  );
  expect(result.findings.flatMap(({ remedy }) => remedy?.join(' ') ?? [])).toEqual([
    expect.stringMatching(/^--move-camera (20|19.9\d|20.0\d),0,0$/),
  ]);
});

test('nothing is claimed of a camera that is lost', async () => {
  const screenshot = encodePng(await shoot({ camera: { yaw: 150 } }));
  const { result } = await compared('a.png', screenshot, ['--explain'], LAVA);
  expect(result.findings).toMatchObject([{ kind: 'unexplained', text: expect.stringMatching(/do not line up/) }]);
});

test('the headline names the one material that is wrong, and the results have no row without error', async () => {
  const { result, results } = await compared(
    'a.png',
    encodePng(await shoot({ capture: CAPTURE, edits: ['material=HULL:gain=0.7'] })),
  );
  expect(result.reasons.join()).toMatch(/\d+% of the error is HULL, /);
  expect(
    Object.values(results.causes)
      .flat()
      .filter(({ error }) => error === 0),
  ).toEqual([]);
});

test("five differences in Wine's picture are each found on their own object", async () => {
  const folder = project({
    'a.json': readJson(fixture('plain.capture.json')),
    'a.png': readFileSync(fixture('changed.png')),
  });
  const { results } = await folder.batch('compare', 'a.json', '--no-html', '--rule', 'fog-by-blend=fx', '--explain');
  const found = results.cases[0].findings.filter(({ remedy }) => remedy);
  expect(Object.fromEntries(found.map(({ object = 'terrain', remedy }) => [object, remedy.join(' ')]))).toEqual({
    terrain: '--edit terrain:fog=off',
    'c_s_probe22 #6': '--hide-object 6',
    'c_s_probe7 #1': expect.stringMatching(/:filter=bilinear$/),
    'c_s_probe4 #0': expect.stringMatching(/^--move-object 0:-?0[.\d]*,-?0[.\d]*,(2|1\.9|2\.0)/),
    'c_s_probe29 #8': expect.stringMatching(/:gain=0.9$/),
  });
}, 180_000);
