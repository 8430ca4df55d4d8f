import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { encodePng } from '../../src/image/png.ts';
import { flat } from '../support/builders.ts';
import { bundleOf, mirroredScene } from '../support/bundles.ts';
import { launchFirefox } from '../support/firefox.ts';
import { project } from '../support/in-process.ts';

const greys = { 'A/x.png': 0, 'A/y.png': 0, 'B/x.png': 50, 'B/y.png': 20 };
const files = project({
  'lake.zip': bundleOf(mirroredScene()),
  ...Object.fromEntries(Object.entries(greys).map(([path, grey]) => [path, encodePng(flat(4, 4, grey))])),
});
let firefox: Awaited<ReturnType<typeof launchFirefox>>;

beforeAll(async () => {
  firefox = await launchFirefox(files.at('firefox'));
  await files.command('diff', 'A', 'B');
  await files.command('inspect', 'lake.zip', '--html', '--export-textures');
});
afterEach(() => expect(firefox.errors.splice(0)).toEqual([]));
afterAll(() => firefox?.close());

const eventually = (read) => expect.poll(read, { timeout: 30_000 });
const shows = (id, text) => eventually(() => firefox.textOf(id)).toContain(text);
const open = (path, hash = '') => firefox.goTo(`${pathToFileURL(files.at(path))}#${hash}`);

test('the report opens from disk, and Back undoes a search and then a zoom', async () => {
  await open('out/diff/index.html', 'case=x.png');
  await shows('pixel', 'A 0 0 0B 50 50 50');
  await firefox.type('w/y.p');
  await shows('pixel', 'B 20 20 20');
  await firefox.goBack();
  await shows('pixel', 'B 50 50 50');
  await shows('fit', '4800%');
  await firefox.goBack();
  await shows('fit', 'Fit');
});

test('the frame page opens from disk, Save gives the texels of --export-textures, and Back closes the texture', async () => {
  await open('out/lake.frame.html', 'draw=4');
  await shows('left-caption', 'after draw 4');
  await firefox.type('jt');
  await shows('left-caption', 'test · level 0');
  await firefox.type('s');
  const [saved, exported] = [join(firefox.downloads, 'test, level 0.png'), files.at('out/lake.textures/test.png')];
  await eventually(() => existsSync(saved) && readFileSync(saved).includes('IEND')).toBe(true);
  expect(PNG.sync.read(readFileSync(saved)).data).toEqual(PNG.sync.read(readFileSync(exported)).data);
  await firefox.goBack();
  await shows('left-caption', 'after draw 5');
});

test('a page that is cut short says so', async () => {
  files.write('out/cut.html', readFileSync(files.at('out/diff/index.html'), 'utf8').slice(0, -5000));
  await open('out/cut.html');
  await shows('excuse', 'cut short');
});
