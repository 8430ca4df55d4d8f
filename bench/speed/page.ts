import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright-core';
import { launchChromium } from '../../scripts/chromium.ts';
import { writeFile } from '../../src/core/write.ts';
import { encodePng } from '../../src/image/png.ts';
import { command, type Figure, median, race, type Setup } from './measure.ts';
import { captures, FOLDER, game, OUT } from './workload.ts';

/** With this many, the second view has just over 4,000 draws. */
const OBJECTS = 1000;
const CASES = 500;
const CASE_SIZE = { width: 320, height: 240 };
const ROUNDS = 5;
const STEPS = 21;

/** A change of the address, and the text that an element has once the page has followed it. */
type Step = (index: number) => readonly [hash: string, selector: string, text: string];

const FRAME_STEPS: Record<string, Step> = {
  'to the draw before': (index) => [`draw=${3900 - index}`, '#left-caption', `after draw ${3900 - index} `],
  'to the next draw': (index) => [`draw=${3900 + index}`, '#left-caption', `after draw ${3900 + index} `],
  "a pixel's history": (index) => [`tab=pixel&pixel=${60 * index},600`, '#details', `Pixel ${60 * index},600 `],
  zooming: (index) => [`draw=3900&zoom=${index + 2}`, '#fit', `${100 * (index + 2)}%`],
};
const REPORT_STEPS: Record<string, Step> = {
  'to another case': (index) => [`case=${10 * index + 1}.png`, '#pixel', `B ${10 * index + 1} 0 0`],
  searching: (index) => [`case=1.png&search=${300 + index}.`, 'nav', `${300 + index}.png`],
  zooming: (index) => [`case=1.png&zoom=${index + 2}`, '#fit', `${100 * (index + 2)}%`],
};

/** Both pages: making the frame page, its size, and using each in Chromium. */
export async function page({ current, baseline }: Setup): Promise<Figure[]> {
  const frame = ['inspect', join(captures(2), '1.json'), '--root', game({ objectCount: OBJECTS, isHeavy: false })];
  const [making, pictures] = await race(
    3,
    () => command(current, [...frame, '--html', '--out', OUT]),
    () => command(current, [...frame, '--out', OUT]),
  );
  const folders = [current, baseline].map((copy, index) => {
    const out = join(OUT, String(index));
    command(copy, [...frame, '--html', '--out', out]);
    command(copy, ['diff', ...pairedFolders(), '--no-findings', '--out', out], { mayDiffer: true });
    return out;
  });
  const [framePages, reports] = ['1.frame.html', 'diff/index.html'].map((name) =>
    folders.map((out) => join(out, name)),
  );
  const [size, sizeBefore] = framePages.map((path) => statSync(path).size / 1e6);
  return [
    { name: 'frame page: making it', unit: 'ms', value: making },
    { name: "frame page: making it ÷ making inspect's pictures", unit: '', value: making / pictures },
    { name: 'frame page: its size', unit: 'MB', value: size, baseline: sizeBefore },
    ...(await timesInBrowser('frame page', framePages, FRAME_STEPS)),
    ...(await timesInBrowser('report', reports, REPORT_STEPS)),
  ];
}

/** In each pair, the first pixel differs by the case's number. */
function pairedFolders(): string[] {
  return ['a', 'b'].map((side) => {
    for (let number = 0; number < CASES; number++) {
      const pixels = new Uint8Array(4 * CASE_SIZE.width * CASE_SIZE.height);
      if (side === 'b') pixels.set([number % 256, number >> 8]);
      writeFile(join(FOLDER, side, `${number}.png`), encodePng({ ...CASE_SIZE, pixels }));
    }
    return join(FOLDER, side);
  });
}

/** `paths` are the page of this build and that of the baseline. They take turns. */
async function timesInBrowser(title: string, paths: string[], steps: Record<string, Step>): Promise<Figure[]> {
  const browser = await launchChromium();
  const tabs: TimedTab[] = [];
  const figureOf = async (name: string, count: number, time: (side: number, index: number) => Promise<number>) => {
    const times: number[][] = [[], []];
    for (let index = 0; index < count; index++) for (const side of [0, 1]) times[side].push(await time(side, index));
    return { name: `${title}: ${name}`, unit: 'ms', value: median(times[0]), baseline: median(times[1]) } as const;
  };
  const figures = [
    await figureOf('opening it', ROUNDS, async (side) => {
      await tabs[side]?.tab.close();
      tabs[side] = await openTimed(browser, paths[side]);
      return tabs[side].timeUntil('#left-caption', '×');
    }),
  ];
  for (const [name, step] of Object.entries(steps)) {
    figures.push(
      await figureOf(name, STEPS, async (side, index) => {
        const [hash, selector, text] = step(index);
        await tabs[side].tab.evaluate((hash) => location.assign(`#${hash}`), hash);
        return tabs[side].timeUntil(selector, text);
      }),
    );
  }
  await browser.close();
  return figures;
}

interface TimedTab {
  readonly tab: Page;
  /** The CPU time of the page's main thread since the last call, once an element has this text and is painted. */
  timeUntil(selector: string, text: string): Promise<number>;
}

async function openTimed(browser: Browser, path: string): Promise<TimedTab> {
  const tab = await browser.newPage({ viewport: { width: 1600, height: 1000 } });
  const session = await tab.context().newCDPSession(tab);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  await tab.goto(pathToFileURL(path).href);
  let last = 0;
  const timeUntil = async (selector: string, text: string): Promise<number> => {
    const hasText = ([selector, text]: string[]) => document.querySelector(selector)?.textContent.includes(text);
    await tab.waitForFunction(hasText, [selector, text], { polling: 100 });
    await tab.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
    const { metrics } = await session.send('Performance.getMetrics');
    const before = last;
    last = 1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? Number.NaN);
    return last - before;
  };
  return { tab, timeUntil };
}
