import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium, type Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { judge } from '../../src/commands/batch/judge.ts';
import { writeFile } from '../../src/core/write.ts';
import { decodePng } from '../../src/image/png.ts';
import { htmlReport } from '../../src/report/html.ts';
import { type CaseResult, resultsOf, verdict } from '../../src/report/results.ts';
import { type CasePictures, viewOf } from '../../src/report/view.ts';
import { drawOf, flat, pictureOf } from '../support/builders.ts';

const MARKUP = '</script><script>throw 1</script><!-- $& <b>';
const folder = mkdtempSync(join(tmpdir(), 'отчёт #'));
const address = pathToFileURL(join(folder, 'index.html')).href;
let browser: Browser;
let page: Page;
let troubles: string[];

function findChromium(): string {
  const names = ['chromium', 'chromium-browser', 'google-chrome', 'chrome.exe', 'msedge.exe'];
  const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((entry) => names.map((name) => join(entry, name)));
  const path = process.env.CHROMIUM_PATH ?? onPath.find((candidate) => existsSync(candidate));
  if (!path) throw new Error('The HTML report is tested in Chromium: put it on PATH, or set CHROMIUM_PATH');
  return path;
}

async function caseWith(name: string, pictures: CasePictures): Promise<CaseResult> {
  const { path, script } = await viewOf(pictures);
  writeFile(join(folder, path), script);
  return { name, ...judge(pictures, {}), view: path };
}

beforeAll(async () => {
  const cases: CaseResult[] = [
    await caseWith('lake', {
      expected: flat(16, 8, 100),
      actual: pictureOf(16, 8, (x, y) => (x === 5 && y === 6 ? [10, 20, 30] : [120, 120, 120])),
      owners: Int32Array.from({ length: 128 }, (_, pixel) => (pixel % 16 < 6 ? 300 : -1)),
      draws: [...Array(300).fill(drawOf('hidden')), drawOf(MARKUP, { pass: 'water' })],
    }),
    await caseWith('resized', { expected: flat(2, 3, 50), actual: flat(3, 2, 50) }),
    { name: MARKUP, ...verdict('new', [MARKUP]), differences: [MARKUP], view: 'views/0000000000000000.js' },
    ...Array.from({ length: 997 }, (_, index) => ({ name: `frame ${1000 + index}`, ...verdict('passed', []) })),
  ];
  writeFile(join(folder, 'index.html'), htmlReport(resultsOf({ job: 'check', batch: '', shard: null, cases })));
  browser = await chromium.launch({ executablePath: findChromium() });
});

beforeEach(async () => {
  troubles = [];
  page = await browser.newPage({ offline: true, viewport: { width: 1400, height: 500 } });
  page.on('pageerror', (error) => troubles.push(error.message));
  page.on('request', (request) => /^(file|data):/.test(request.url()) || troubles.push(request.url()));
});

afterEach(async () => {
  await page.close();
  expect(troubles).toEqual([]);
});

afterAll(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

const shows = (selector: string, text: string) =>
  expect.poll(() => page.locator(selector).textContent(), { timeout: 20_000 }).toContain(text);

async function press(...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

async function openLake() {
  await page.goto(`${address}#case=lake`);
  await shows('#left-caption', 'golden · 16×8');
}

/** What is on the screen at two points, left and right of the middle of the stage. */
async function greysOnScreen() {
  const { width, height, pixels } = decodePng(await page.locator('#canvas').screenshot(), 'screenshot');
  return [0.3, 0.7].map((share) => pixels[4 * ((height >> 1) * width + Math.round(share * width))]);
}

test('the worst case opens first, and a size verdict shows both pictures', async () => {
  await page.goto(address);
  await shows('#verdict', 'resized');
  await shows('#left-caption', 'golden · 2×3');
  await shows('#right-caption', 'render · 3×2');
});

test('the keyboard alone reaches a pixel, with both values and the draw that owns it', async () => {
  await page.goto(address);
  await press('j');
  await shows('#left-caption', '16×8');
  await press('w');
  await shows('#pixel', `5,6golden 100 100 100render 10 20 30Δ -90 -80 -70draw 300, ${MARKUP} crown · water · LEAF`);
  await press('ArrowRight');
  await shows('#pixel', '6,6golden 100 100 100render 120 120 120Δ +20 +20 +20background');
});

test('pointing names the same pixel in either half', async () => {
  await openLake();
  await press('w');
  const box = await page.locator('#canvas').evaluate((canvas) => canvas.getBoundingClientRect().toJSON());
  // The worst pixel is now in the middle of each half, and 48 screen pixels wide.
  await page.mouse.move(box.x + box.width / 4 - 48, box.y + box.height / 2);
  await shows('#pixel b >> nth=0', '4,6');
  await page.mouse.move(box.x + (3 * box.width) / 4, box.y + box.height / 2 - 48);
  await shows('#pixel b >> nth=0', '5,5');
});

test('side by side, slider, blink and heat map each show what they should', async () => {
  await openLake();
  expect(await greysOnScreen()).toEqual([100, 120]);
  await press('2', ...Array(6).fill(']'));
  expect(await greysOnScreen()).toEqual([100, 100]);
  const box = await page.locator('#canvas').evaluate((canvas) => canvas.getBoundingClientRect().toJSON());
  await page.mouse.move(box.x + 0.8 * box.width, box.y + 20);
  await page.mouse.down();
  await page.mouse.move(box.x + 0.1 * box.width, box.y + 20);
  await page.mouse.up();
  expect(await greysOnScreen()).toEqual([120, 120]);
  await press('3');
  await shows('#left-caption', 'render');
  await press('b');
  const first = await greysOnScreen();
  await press('b');
  expect([first, await greysOnScreen()].sort()).toEqual([
    [100, 100],
    [120, 120],
  ]);
  await press('4');
  await shows('#left-caption', '90 levels');
});

test('a thousand cases are filtered by status and by text, and walked by keyboard', async () => {
  await page.goto(address);
  const rows = page.locator('[role=option]:not([hidden])');
  await press('End');
  await shows('#verdict', 'frame 1996');
  await page.getByRole('button', { name: 'changed 2' }).press('Enter');
  expect(await rows.locator('span').allTextContents()).toEqual(['resized', 'lake']);
  await page.getByRole('button', { name: 'all 1000' }).press('Enter');
  await press('/');
  await page.keyboard.type('frame 123');
  await press('ArrowDown');
  expect(await rows.count()).toBe(10);
  await shows('#verdict', 'frame 1231');
});

test('names stay text, and a view that is gone is said to be', async () => {
  await page.goto(`${address}#${new URLSearchParams({ case: MARKUP })}`);
  await shows('#verdict h2', MARKUP);
  await shows('#details', MARKUP);
  await shows('#notice', 'Keep the views folder beside this page');
});
