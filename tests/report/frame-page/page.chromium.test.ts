import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { readPng } from '../../../src/image/png.ts';
import { eventLines } from '../../../src/report/pixel-history.ts';
import { frame, rgbAt } from '../../gpu/scenes.ts';
import { canvasBox, clickButton, eventually, MARKUP, page, phoneLayout, press, shows } from '../../support/browser.ts';
import { bundleOf, labelled, mirroredScene } from '../../support/bundles.ts';
import { demoCapture } from '../../support/cli.ts';
import { project, run } from '../../support/in-process.ts';

const scene = mirroredScene(MARKUP);
const changed = { ...scene, draws: scene.draws.toSpliced(3, 1).with(4, { ...scene.draws[5], combiner: 'diffuse' }) };
const crowd = frame(
  Array.from({ length: 4000 }, (_, index) => labelled('opaque', `fir #${index}`)),
  { width: 4, height: 4 },
);
const folder = project({ 'lake.zip': bundleOf(scene), 'dry.zip': bundleOf(changed), 'crowd.zip': bundleOf(crowd) });
folder.write('noon.json', readFileSync(demoCapture('noon'), 'utf8').replaceAll('960,540', '160,90'));
const NOON = ['noon.json', '--rule', 'reflection-limit=256'];

const inspect = async (...args) => JSON.parse((await run(['inspect', ...args, '--json'], { cwd: folder.cwd })).stdout);
const open = (name, hash = '') => page.goto(`${pathToFileURL(folder.at(`out/${name}.frame.html`))}#${hash}`);
const rowTexts = () => page.getByRole('treeitem').allTextContents();

beforeAll(async () => {
  for (const inputs of [NOON, ['lake.zip'], ['lake.zip', 'dry.zip'], ['crowd.zip']]) await inspect(...inputs, '--html');
});

async function savedPicture() {
  // Chromium silently drops the eleventh download in one second.
  await page.waitForTimeout(100);
  const [download] = await Promise.all([page.waitForEvent('download'), clickButton('Save')]);
  return readPng(await download.path());
}

/** Of a picture that fits the stage, at a whole zoom. */
async function clickPixel(x, y, { width, height }) {
  const box = await canvasBox();
  const zoom = Math.floor(Math.min(box.width / width, box.height / height));
  const [right, down] = [x + 0.5 - width / 2, y + 0.5 - height / 2].map((offset) => offset * zoom);
  await page.mouse.click(box.x + box.width / 2 + right, box.y + box.height / 2 + down);
}

test('the pictures after a draw are those of --until to the byte, in the frame and in its reflection', async () => {
  const { draws } = await inspect(...NOON, '--list');
  const firstOf = (pass) => draws.find((draw) => draw.pass === pass).draw;
  for (const draw of [firstOf('transparent') + 20, firstOf('water'), firstOf('reflection') + 50]) {
    const { files } = await inspect(...NOON, '--until', `${draw}`);
    await open('noon', `draw=${draw}`);
    await shows('#left-caption', `after draw ${draw} `);
    for (const [key, kind] of Object.entries({ c: 'color', d: 'depth', i: 'draw-id', v: 'overdraw' })) {
      await press(key);
      if (kind !== 'color') await shows('#left-caption', kind);
      const expected = readPng(folder.at(files[kind]));
      expect(Buffer.compare((await savedPicture()).pixels, expected.pixels), `${kind} after ${draw}`).toBe(0);
    }
  }
});

test('a click on a pixel gives the owner and every line of the history that --pixel gives', async () => {
  await open('noon');
  await shows('#left-caption', '160×90');
  const passes = new Set();
  for (const [x, y] of [
    [148, 66],
    [100, 43],
    [80, 6],
    [108, 84],
  ]) {
    const { fragments, color, owner } = (await inspect(...NOON, '--pixel', `${x},${y}`)).pixel;
    await clickPixel(x, y, { width: 160, height: 90 });
    await shows('#details', `Pixel ${x},${y} `);
    await shows('#details', `colour(${color.join(', ')})ownerdraw ${owner},`);
    const expected = fragments.map((event) => [
      `draw${event.draw} [${event.description.pass}], triangle ${event.triangle}`,
      ...eventLines(event).map(({ name, text }) => name + text),
    ]);
    expect(await page.locator('details.event tr').allTextContents()).toEqual(expected.flat());
    expect(await page.locator('#details .warning').count()).toBe(0);
    for (const { description } of fragments) passes.add(description.pass);
  }
  expect([...passes]).toEqual(expect.arrayContaining(['water', 'transparent', 'opaque', 'clouds']));
});

test('the keyboard alone goes from a pixel to its owner, its texture, a mip level and back', async () => {
  await open('lake');
  await shows('#left-caption', 'after draw 5');
  await press('Enter', ...Array(8).fill('ArrowRight'));
  await shows('#details', 'History: 3 fragments');
  expect(await page.locator('.event .tag').allTextContents()).toEqual(['written', 'failed depth', 'owner']);
  await press('o');
  await shows('#details', 'alpha testgreater-equal 1');
  await shows('#details', 'covers8×8 at 20,4written63 pixelsfailed depth0 pixelsfailed alpha1 pixel');
  await press('t', 'l');
  await shows('#left-caption', 'test · level 1 · 2×2');
  await press('ArrowUp');
  await shows('#pixel', '1,0RGBA 40 100 0 200');
  await press('Escape', 'k');
  await shows('#left-caption', 'after draw 4');
  await press('r');
  await shows('#left-caption', 'after draw 1 · reflection · 8×8');
  await page.goBack();
  await shows('#verdict', 'trunk');
});

test('draws are listed by pass and object, and searched; names stay text', async () => {
  await open('lake');
  await shows('nav', "holds the game's textures and models. Do not publish it.");
  await eventually(rowTexts).toEqual(['Whole frame', 'reflection0–1', 'opaque2', 'water3', 'transparent4–5']);
  await press('End', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowDown');
  await shows('#verdict', `4${MARKUP} trunk`);
  await press('/');
  await page.keyboard.type('leaf');
  await eventually(rowTexts).toEqual(['Whole frame', 'transparent4–5', `${MARKUP}4–5`, 'crown5']);
  await page.waitForURL(/search=leaf/);
  await page.reload();
  await eventually(rowTexts).toHaveLength(4);
  await clickButton('Textures');
  await shows('#details', '2 textures');
});

test('of 4,000 draws only the rows in sight exist, and any is found by its object or its number', async () => {
  await open('crowd', 'draw=3999');
  await shows('[aria-selected=true]', 'fir #3999');
  expect((await rowTexts()).length).toBeLessThan(60);
  for (const [search, row] of [
    ['fir #12', 'fir #1212'],
    ['77', 'fir #7777'],
  ]) {
    await page.locator('#search').fill(search);
    await eventually(rowTexts).toEqual(['Whole frame', 'opaque0–3999', row]);
  }
});

test('two frames are shown at the same point, with the draws that differ', async () => {
  await open('lake-vs-dry');
  await shows('#details', '2 differences');
  await press('.');
  await shows('#details', 'removed from pass water');
  await shows('#left-caption', 'A · after draw 3');
  await shows('#right-caption', 'B · after draw 2');
  await press('w');
  await shows('#pixel', '0,0A 0 255 0B 90 90 90');
  await press('.', 'x');
  await shows('#verdict', `B 4${MARKUP} crown`);
  await shows('#left-caption', 'A · after draw 5');
  await clickButton(/^Draw$/);
  await clickButton('differ');
  await shows('#count', '1 of 5 draws');
  expect(rgbAt(await savedPicture(), 24, 8)).toEqual([255, 255, 255]);
});

test('a page of chosen draws holds only their textures, and opens on --pixel', async () => {
  await inspect('lake.zip', '--html', '--pass', 'opaque,water', '--pixel', '3,3', '--out', 'out/part');
  await open('part/lake');
  await shows('#details', 'Pixel 3,3 after draw 3colour(0, 255, 0)');
  await shows('#count', '4 draws');
  await clickButton('Textures');
  await shows('#details h3', '1 texture');
});

test('an address that names nothing in the frame shows the whole frame', async () => {
  await open('lake', 'draw=99&group=x&texture=__proto__&level=9&pixel=500,-1&zoom=0&at=a,b&tab=pixel&picture=y&side=B');
  await shows('#left-caption', 'after draw 5');
  await shows('#details', 'Click a pixel');
});

test('a damaged page says so', async () => {
  const html = readFileSync(folder.at('out/lake.frame.html'), 'utf8');
  folder.write('out/torn.frame.html', html.replace(/(id="block-\d+">.{8}).{4}/g, '$1'));
  await open('torn');
  await shows('#notice', 'Write it again with inspect --html');
});

test('on a phone the page is one column, with the picture at its full width', async () => {
  await open('lake-vs-dry', 'draw=5');
  await shows('#left-caption', 'after draw 5');
  expect(await phoneLayout()).toEqual({ pageWidth: 360, canvasWidth: 360 });
});
