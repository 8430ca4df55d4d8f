import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { decodePng } from '../../src/image/png.ts';
import { rgbAt } from '../gpu/scenes.ts';
import { cli, INSTALL, installCapture, readJson, scratch } from '../support/cli.ts';

const CAPTURE = installCapture('2-models.json');
const rendered = scratch();
const readPng = (path: string) => decodePng(readFileSync(path), path);
const inspect = (...args: string[]) => cli(['inspect', '--root', INSTALL, ...args]);

let picture: ReturnType<typeof readPng>;
let draws: { pass: string; source: { object: string }; material: string }[];
/** Low in the picture, where there is ground. */
let [x, y] = [0, 0];

beforeAll(async () => {
  await cli(['--root', INSTALL, '--legacy-camera-capture', CAPTURE, '--save-sample', '--bundle', '--out', rendered]);
  picture = readPng(join(rendered, '2-models.render.png'));
  draws = readJson(join(rendered, '2-models.frame.json')).draws;
  [x, y] = [picture.width >> 1, picture.height - 3];
});

async function history(...args: string[]) {
  return JSON.parse((await inspect(...args, '--pixel', `${x},${y}`, '--json')).stdout).pixel;
}

test("a history names each draw as the dump does, ends in the PNG's colour, and writes nothing", async () => {
  const { code, cwd, stdout, stderr } = await inspect(CAPTURE, '--pixel', `${x},${y}`, '--json');
  const { fragments, color, owner } = JSON.parse(stdout).pixel;
  expect([code, readdirSync(cwd)]).toEqual([0, []]);
  expect([color, fragments.at(-1).after]).toEqual([rgbAt(picture, x, y), rgbAt(picture, x, y)]);
  for (const { draw, description } of fragments) expect(description).toEqual(draws[draw]);
  expect(stderr).toContain(`is (${color.join(', ')}), owned by draw ${owner} [opaque] ${draws[owner].source.object}`);
});

test('a saved sample and a bundle give the history that their capture gives', async () => {
  const files = [CAPTURE, join(rendered, '2-models.sample.json'), join(rendered, '2-models.bundle.zip')];
  const [fromCapture, ...others] = await Promise.all(files.map((file) => history(file)));
  expect(others).toEqual([fromCapture, fromCapture]);
});

test('--until stops after a draw; a choice of draws keeps their numbers', async () => {
  const { fragments, owner } = await history(CAPTURE);
  const { source, material } = draws[owner];
  const [stopped, chosen] = await Promise.all([
    history(CAPTURE, '--until', `${fragments[0].draw}`),
    history(CAPTURE, '--pass', 'opaque,shadow', '--object', source.object.toUpperCase(), '--material', material),
  ]);
  expect(stopped).toMatchObject({ fragments: [fragments[0]], color: fragments[0].after });
  expect(chosen.owner).toBe(owner);
  expect(chosen.fragments[0].before).toEqual(chosen.clearColor);
  for (const { draw } of chosen.fragments) expect(draws[draw]).toMatchObject({ pass: 'opaque', material });
});

test('the pictures show the frame, the owner of each pixel, and near ground brighter than the sky', async () => {
  const { files } = JSON.parse((await inspect(CAPTURE, '--json', '--out', scratch())).stdout);
  const { owner } = await history(CAPTURE);
  expect(readFileSync(files.color).equals(readFileSync(join(rendered, '2-models.render.png')))).toBe(true);
  expect(Buffer.from(rgbAt(readPng(files['draw-id']), x, y)).readUIntBE(0, 3)).toBe(((owner + 1) * 0x9e3779) % 2 ** 24);
  expect(rgbAt(readPng(files.depth), x, y)[0]).toBeGreaterThan(rgbAt(readPng(files.depth), x, 0)[0]);
  expect(rgbAt(readPng(files.overdraw), x, y)).not.toEqual([0, 0, 0]);
});

test.each([
  [[CAPTURE, '--pixel', '9000,1'], /--pixel 9000,1 is outside the picture/],
  [[CAPTURE, '--pixel', '1.5,2'], /--pixel.*expected X,Y/],
  [[CAPTURE, '--until', '99999'], /--until 99999: the frame has \d+ draws/],
  [[CAPTURE, '--object', 'dragon'], /--object: there is no object "dragon"\. There are: c_s_probe4 #0/],
  [[CAPTURE, '--pass', 'sky'], /--pass.*The frame has reflection, gradient/],
  [[join(rendered, '2-models.bundle.zip'), '--seed', '1'], /--seed would change the scene/],
])('a request that cannot be met is refused (%#)', async (args, message) => {
  const { code, stderr, cwd } = await inspect(...args);
  expect(stderr).toMatch(message);
  expect([code, readdirSync(cwd)]).toEqual([2, []]);
});
