import { execFileSync } from 'node:child_process';
import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { launchChromium } from '../../scripts/chromium.ts';

/** A name that would run code, or end the page, if it were ever read as markup. */
export const MARKUP = '</script><script>throw 1</script><!-- $& <img src=x onerror="throw 2">';

const DESKTOP = { width: 1500, height: 500 };

// Importing this file gives the tests one tab with no network, blank at the start of each. An uncaught error or a request
// fails the test.
export let page: Page;
let browser: Browser;
let shared: Page;
let troubles: string[];

/** In place of the shared one, until the test ends. */
export async function openTab(options = {}) {
  page = await browser.newPage({ offline: true, viewport: DESKTOP, ...options });
  page.on('pageerror', (error) => troubles.push(error.message));
  page.on('request', (request) => /^(file|data|blob):/.test(request.url()) || troubles.push(request.url()));
  return page;
}

/** Gives the uncaught errors so far, which then fail no test. */
export const takeTroubles = () => troubles.splice(0);

beforeAll(async () => {
  // Without these, a GPU is emulated, which takes longer than the pages do.
  browser = await launchChromium(['--disable-gpu', '--disable-software-rasterizer']);
  shared = await openTab();
});

beforeEach(() => {
  [page, troubles] = [shared, []];
});

afterEach(async () => {
  if (page !== shared) await page.close();
  await shared.goto('about:blank');
  if (shared.viewportSize().width !== DESKTOP.width) await shared.setViewportSize(DESKTOP);
  expect(troubles).toEqual([]);
});

afterAll(() => browser?.close());

export const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 15 });
export const shows = (selector, text) => eventually(() => page.locator(selector).textContent()).toContain(text);
export const clickButton = (name) => page.getByRole('button', { name }).first().click();

export async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

export const canvasBox = () => page.locator('#canvas').boundingBox();
export const textOf = (selector) => page.locator(selector).textContent();
export const parameter = (name) => page.evaluate((name) => new URLSearchParams(location.hash.slice(1)).get(name), name);

/** The reds of the canvas along its middle row, at these shares of its width. */
export const redsOnCanvas = (shares) =>
  page.locator('#canvas').evaluate((canvas, shares) => {
    const { data } = canvas.getContext('2d').getImageData(0, canvas.height >> 1, canvas.width, 1);
    return shares.map((share) => data[4 * Math.round(share * canvas.width)]);
  }, shares);

/** Whether the middle of an element can be seen, which it cannot if it is scrolled away. */
export const isInView = (selector) =>
  page.locator(selector).evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

export const NARROW_WINDOWS = [
  { width: 360, height: 640 },
  { width: 900, height: 500 },
];

/** Of a page at a phone's width: whether it scrolls sideways, and whether the picture has the whole width. */
export async function phoneLayout() {
  await page.setViewportSize({ width: 360, height: 700 });
  const pageWidth = await page.evaluate(() => document.documentElement.scrollWidth);
  return { pageWidth, canvasWidth: (await canvasBox()).width };
}

/** The words that a POSIX shell makes of a line that a page gives to copy. */
export const readBySh = (line) =>
  execFileSync('sh', ['-c', `printf '%s\\n' ${line}`], { encoding: 'utf8' })
    .trim()
    .split('\n');

/** The matches of a pattern, in the text of an element, that do not lie on one line. */
export const brokenAcrossLines = (selector, pattern) =>
  page.locator(selector).evaluate((element, pattern) => {
    const [walker, range, broken] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), new Range(), []];
    while (walker.nextNode()) {
      for (const { 0: text, index } of walker.currentNode.data.matchAll(pattern)) {
        range.setStart(walker.currentNode, index);
        range.setEnd(walker.currentNode, index + text.length);
        if (range.getClientRects().length > 1) broken.push(text);
      }
    }
    return broken;
  }, pattern);
