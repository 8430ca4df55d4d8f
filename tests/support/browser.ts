import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { launchChromium } from '../../scripts/chromium.ts';
import { decodePng } from '../../src/image/png.ts';

/** A name that would run code, or end the page, if it were ever read as markup. */
export const MARKUP = '</script><script>throw 1</script><!-- $& <img src=x onerror="throw 2">';

// Importing this file gives each test a new tab with no network. An uncaught error or a request fails the test.
export let page: Page;
let browser: Browser;
let troubles: string[];

beforeAll(async () => {
  browser = await launchChromium();
});

beforeEach(async () => {
  troubles = [];
  page = await browser.newPage({ offline: true, viewport: { width: 1500, height: 500 } });
  page.on('pageerror', (error) => troubles.push(error.message));
  page.on('request', (request) => /^(file|data|blob):/.test(request.url()) || troubles.push(request.url()));
});

afterEach(async () => {
  await page.close();
  expect(troubles).toEqual([]);
});

afterAll(() => browser?.close());

export const eventually = (read) => expect.poll(read, { timeout: 30_000 });
export const shows = (selector, text) => eventually(() => page.locator(selector).textContent()).toContain(text);
export const clickButton = (name) => page.getByRole('button', { name }).first().click();

export async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

export const canvasBox = () => page.locator('#canvas').boundingBox();
export const screenshot = async () => decodePng(await page.locator('#canvas').screenshot(), 'screenshot');

/** Of a page at a phone's width: whether it scrolls sideways, and whether the picture has the whole width. */
export async function phoneLayout() {
  await page.setViewportSize({ width: 360, height: 700 });
  const pageWidth = await page.evaluate(() => document.documentElement.scrollWidth);
  return { pageWidth, canvasWidth: (await canvasBox()).width };
}
