import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { beforeAll, expect, test } from 'vitest';
import { readPng } from '../../../src/image/png.ts';
import { eventLines } from '../../../src/report/pixel-history.ts';
import { frame, rectangle, rgbAt } from '../../gpu/scenes.ts';
import {
  canvasBox,
  clickButton,
  eventually,
  isInView,
  MARKUP,
  NARROW_WINDOWS,
  openTab,
  page,
  parameter,
  phoneLayout,
  press,
  readBySh,
  redsOnCanvas,
  shows,
  textOf,
} from '../../support/browser.ts';
import { bundleOf, labelled, mirroredScene } from '../../support/bundles.ts';
import { demoCapture } from '../../support/cli.ts';
import { project, run } from '../../support/in-process.ts';

const scene = mirroredScene(MARKUP);
const changed = { ...scene, draws: scene.draws.toSpliced(3, 1).with(4, { ...scene.draws[5], combiner: 'diffuse' }) };
/** Of three cells of the ground, only the last is in view. An oak stands on it. */
function ground(grey, hasOak) {
  const cell = (part, points) => ({ ...labelled('opaque', 'terrain', part), diffuse: [[grey, 0, 0, 255]], ...points });
  const aside = { points: rectangle(2, 1, 3, 0, 0.5) };
  const oak = { ...labelled('opaque', 'oak #1'), points: rectangle(0, 0.5, 0.5, 0, 0.3) };
  return frame([cell('a', aside), cell('b', aside), cell('c'), ...(hasOak ? [oak] : [])], { width: 16, height: 16 });
}
const crowd = frame(
  Array.from({ length: 4000 }, (_, index) => labelled('opaque', `fir #${index}`)),
  { width: 4, height: 4 },
);
const folder = project({ 'lake.zip': bundleOf(scene), 'dry.zip': bundleOf(changed), 'crowd.zip': bundleOf(crowd) });
folder.write('red.zip', bundleOf(ground(200, true)));
folder.write('dark.zip', bundleOf(ground(50, false)));
folder.write('noon.json', readFileSync(demoCapture('noon'), 'utf8').replaceAll('960,540', '160,90'));
const NOON = ['noon.json', '--rule', 'reflection-limit=256'];

const inspect = async (...args) => JSON.parse((await run(['inspect', ...args, '--json'], { cwd: folder.cwd })).stdout);
const open = (name, hash = '') => page.goto(`${pathToFileURL(folder.at(`out/${name}.frame.html`))}#${hash}`);
const rowTexts = () => page.getByRole('treeitem').allTextContents();

beforeAll(async () => {
  for (const inputs of [
    NOON,
    ['lake.zip', '--export-textures'],
    ['lake.zip', 'dry.zip'],
    ['red.zip', 'dark.zip'],
    ['crowd.zip'],
  ])
    await inspect(...inputs, '--html');
});

async function savedPicture() {
  // Chromium silently drops the eleventh download in one second.
  await page.waitForTimeout(100);
  const [download] = await Promise.all([page.waitForEvent('download'), clickButton('Save')]);
  const { width, height, data } = PNG.sync.read(readFileSync(await download.path()));
  return { width, height, pixels: data };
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
  expect(await page.locator('.event [data-tag]').allTextContents()).toEqual(['written', 'failed depth', 'owner']);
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

test('R twice, the Frame button, a search, a click on a pixel and the scrubber keep the draw, and Back undoes each', async () => {
  await open('lake', 'draw=3');
  await shows('#left-caption', 'after draw 3');
  await press('r');
  await shows('#left-caption', 'after draw 1 · reflection');
  await press('j', 'r');
  await shows('#left-caption', 'after draw 3 · 32×16');
  await page.locator('#target').getByText('Frame').click();
  await press('r');
  await shows('#left-caption', 'after draw 0 · reflection');
  await page.locator('#target').getByText('Frame').click();
  await shows('#left-caption', 'after draw 3 · 32×16');
  await press('/');
  await page.keyboard.type('lake');
  await clickPixel(2, 3, { width: 32, height: 16 });
  const track = await page.locator('#scrubber').boundingBox();
  await page.mouse.move(track.x + 0.4 * track.width, track.y + 9);
  await page.mouse.down();
  await page.mouse.move(track.x + track.width - 2, track.y + 9, { steps: 4 });
  await page.mouse.up();
  await shows('#left-caption', 'after draw 5');
  for (const expected of [
    ['3', '2,3', 'lake'],
    ['3', null, 'lake'],
    ['3', null, null],
  ]) {
    await page.goBack();
    expect(await Promise.all(['draw', 'pixel', 'search'].map(parameter))).toEqual(expected);
  }
});

test('Save gives the texels of --export-textures, whatever their alpha, and the heat map where that shows', async () => {
  await open('lake', 'draw=5');
  await shows('#left-caption', 'after draw 5');
  await press('t');
  await shows('#left-caption', 'level 0');
  expect((await savedPicture()).pixels).toEqual(
    PNG.sync.read(readFileSync(folder.at('out/lake.textures/test.png'))).data,
  );
  await open('red-vs-dark', 'mode=heat');
  await shows('#left-caption', 'levels');
  // The oak is white on dark red, which is the largest difference, and so the end of the ramp.
  expect(rgbAt(await savedPicture(), 9, 5)).toEqual([255, 245, 150]);
});

test('the wave map is visible, and its texels are signed', async () => {
  await open('noon', 'tab=textures');
  await clickButton('Level 0 of waves');
  await shows('#left-caption', 'waves');
  // The first texel is 64 · (cos, sin) of a whole number of turns, and a quarter of the way along is half a turn.
  await press('g');
  await page.keyboard.type('32,0\n');
  await shows('#pixel', '32,0RGBA -64 0 0 0');
  expect(Math.min(...(await redsOnCanvas([0.47, 0.5, 0.53])))).toBeGreaterThanOrEqual(64);
});

test('a difference of the terrain opens on the draw that shows it, and the next is another cause', async () => {
  await open('red-vs-dark');
  await shows('#details', '2 differencesterrain');
  await press('.');
  await shows('#verdict', 'A 2terrain c');
  await shows('#count', '1 of 4 draws');
  await press('.');
  await shows('#verdict', 'A 3oak #1');
  await press(',');
  await shows('#verdict', 'A 2terrain c');
});

test("a click in B's picture gives B's history, and a command that prints it", async () => {
  await open('red-vs-dark', 'draw=3&mode=slider');
  await shows('#right-caption', 'B · after draw 2');
  await clickPixel(10, 6, { width: 16, height: 16 });
  await shows('#details', 'Pixel 10,6 of B after draw 2colour(50, 0, 0)');
  const [, , ...args] = readBySh(await textOf('.copyable code'));
  expect((await inspect(...args)).pixel).toMatchObject({ x: 10, y: 6, color: [50, 0, 0] });
  await clickPixel(3, 6, { width: 16, height: 16 });
  await shows('#details', 'Pixel 3,6 of A after draw 3colour(200, 0, 0)');
});

test("J on an object, a number and Enter, and a texture's count each lead to their draws", async () => {
  await open('lake', 'draw=5&group=object');
  await shows('#verdict', '4–5');
  await press('j');
  await shows('#verdict', 'trunk');
  for (const [typed, title] of [
    ['3', '3lake surface'],
    ['draw 2', '2terrain cell'],
  ]) {
    await press('/');
    await page.keyboard.type(`${typed}\n`);
    await shows('#verdict', title);
  }
  // A search for its name would also find the draws of the pass "reflection".
  await clickButton('Textures');
  await clickButton('1 draw');
  await eventually(rowTexts).toEqual(['Whole frame', 'water3', 'lakesurface3']);
});

test('an exact pixel can be typed, and one outside the picture is refused', async () => {
  await open('lake', 'zoom=128&at=1,1');
  await shows('#left-caption', 'after draw 5');
  await press('g');
  await page.keyboard.type('32,3\n');
  expect(await page.locator('#place').evaluate((field) => field.validationMessage)).toContain('to 31,15');
  await page.locator('#place').fill('31, 3');
  await press('Enter');
  await shows('#details', 'Pixel 31,3 ');
  expect(Number.parseFloat(await parameter('at'))).toBeGreaterThan(27);
});

test('in a narrow window a texture, a draw or a list that is clicked comes into view', async () => {
  for (const size of NARROW_WINDOWS) {
    await page.setViewportSize(size);
    await open('lake', 'draw=5');
    for (const target of ['.thumbnail', '[role=treeitem]']) {
      await page.locator('#details .more').scrollIntoViewIfNeeded();
      await page.locator('#details').evaluate((details) => details.scrollIntoView());
      expect(await isInView('#canvas')).toBe(false);
      await page.locator(target).first().click();
      expect(await isInView('#canvas')).toBe(true);
      await page.goBack();
    }
    await clickButton('Textures');
    await clickButton('1 draw');
    expect([await isInView('#narrowed'), await isInView('[role=treeitem] >> nth=2')]).toEqual([true, true]);
  }
});

test('Esc on the help leaves the texture open', async () => {
  await open('lake', 'draw=5');
  await shows('#left-caption', 'after draw 5');
  await press('t', 'Shift+Slash', 'Escape');
  await shows('#left-caption', 'level 0');
  expect([await page.locator('#keys').isVisible(), await parameter('texture')]).toEqual([false, expect.any(String)]);
});

test('a page that is cut short, or may run no script, says so', async () => {
  const html = readFileSync(folder.at('out/lake.frame.html'), 'utf8');
  folder.write('out/cut.frame.html', html.slice(0, html.indexOf('id="block-3"')));
  await open('cut');
  await shows('#excuse', 'cut short');
  await openTab({ javaScriptEnabled: false });
  await open('lake');
  expect(await page.locator('body').innerText()).toContain('scripts, which are blocked');
});

test('the command for a file whose name no quoting suits everywhere is also given exactly', async () => {
  folder.write('50% $lake.zip', bundleOf(scene));
  await inspect('50% $lake.zip', '--html');
  await open('50% $lake', 'pixel=3,3&tab=pixel');
  await shows('#details', 'For a POSIX shell');
  const [, , ...args] = readBySh(await textOf('.copyable code >> nth=1'));
  expect((await inspect(...args)).pixel).toMatchObject({ x: 3, y: 3 });
});

test('keys do what their labels say in a German, a French and a Russian layout', async () => {
  await open('lake', 'draw=3&zoom=8');
  await shows('#left-caption', 'after draw 3');
  const type = (key, code, shiftKey = false) => page.dispatchEvent('body', 'keydown', { key, code, shiftKey });
  for (const code of ['Minus', 'KeyM', 'Digit7']) {
    await type('?', code, true);
    expect(await page.locator('#keys').isVisible(), code).toBe(true);
    await type(',', 'Slash', true);
    expect(await page.locator('#keys').isVisible(), code).toBe(false);
  }
  await type('+', 'BracketRight');
  await type('о', 'KeyJ');
  expect(await Promise.all(['zoom', 'draw'].map(parameter))).toEqual(['16', '4']);
});

test("at a tablet's width the list's buttons stay within the sidebar", async () => {
  await page.setViewportSize({ width: 820, height: 600 });
  await open('lake-vs-dry');
  const [sidebar, last] = await Promise.all(
    ['nav', '#only > :last-child'].map((each) => page.locator(each).boundingBox()),
  );
  expect(last.x + last.width).toBeLessThan(sidebar.width);
});

test('the count of patches follows the address, through a reload and Back', async () => {
  await open('red-vs-dark');
  await shows('#left-caption', 'after draw');
  await press('n');
  await shows('#patches', '1/1');
  await page.reload();
  await shows('#left-caption', 'after draw');
  expect(await textOf('#patches')).toBe('1/1');
  await page.goBack();
  await press('4');
  await shows('#patches', '–/1');
  await page.goBack();
  await eventually(() => textOf('#patches')).toBe('');
});

test('in the narrowest window with three columns, all five tabs are whole', async () => {
  await page.setViewportSize({ width: 1100, height: 700 });
  await open('lake-vs-dry');
  const { x, width } = await page.locator('#tab > :last-child').boundingBox();
  expect(x + width).toBeLessThanOrEqual(1100);
});

test("overdraw gives each frame's count of fragments, and both owners", async () => {
  await open('red-vs-dark', 'picture=overdraw&pixel=9,5');
  await shows('#pixel', '9,5A fragments 2B fragments 1Δ -1A: draw 3, oak #1');
  await shows('#pixel', 'B: draw 2, terrain c');
});
