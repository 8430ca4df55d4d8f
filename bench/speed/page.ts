import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { launchChromium } from '../../scripts/chromium.ts';
import { command, type Figure, median, race, type Setup } from './measure.ts';
import { captures, game, OUT } from './workload.ts';

/** With this many, the second view has just over 4,000 draws. */
const OBJECTS = 1000;
const ROUNDS = 5;
const STEPS = 21;

/** The frame page: making it, its size, and using it in Chromium. */
export async function page({ current }: Setup): Promise<Figure[]> {
  const frame = [join(captures(2), '1.json'), '--root', game({ objectCount: OBJECTS, isHeavy: false }), '--out', OUT];
  const [making, pictures] = await race(
    3,
    () => command(current, ['inspect', ...frame, '--html']),
    () => command(current, ['inspect', ...frame]),
  );
  command(current, ['inspect', ...frame, '--html']);
  const size = statSync(join(OUT, '1.frame.html')).size / 1e6;
  const { opening, forward, backward, history } = await timesInBrowser(join(OUT, '1.frame.html'));
  return [
    { name: 'frame page: making it', unit: 'ms', value: making },
    { name: "frame page: making it ÷ making inspect's pictures", unit: '', value: making / pictures },
    { name: 'frame page: its size', unit: 'MB', value: size },
    { name: 'frame page: opening it', unit: 'ms', value: opening },
    { name: 'frame page: to the next draw', unit: 'ms', value: forward },
    { name: 'frame page: to the draw before', unit: 'ms', value: backward },
    { name: "frame page: a pixel's history", unit: 'ms', value: history },
  ];
}

export async function timesInBrowser(path: string): Promise<Record<string, number>> {
  const browser = await launchChromium();
  const tab = await browser.newPage({ viewport: { width: 1600, height: 1000 } });
  const [openings, forward, backward, history] = [[], [], [], []] as number[][];
  for (let round = 0; round < ROUNDS; round++) {
    await tab.goto('about:blank');
    await tab.goto(pathToFileURL(path).href, { waitUntil: 'commit' });
    const shown = await tab.waitForFunction(
      () => document.getElementById('left-caption')?.textContent && performance.now(),
    );
    openings.push(Number(await shown.jsonValue()));
  }
  for (let step = 0; step < STEPS; step++) backward.push(await timeOf(tab, `draw=${3900 - step}`, 'left-caption'));
  for (let step = 0; step < STEPS; step++) forward.push(await timeOf(tab, `draw=${3900 + step}`, 'left-caption'));
  for (let step = 0; step < STEPS; step++) {
    history.push(await timeOf(tab, `tab=pixel&pixel=${60 * step},${300 + 30 * step}`, 'details'));
  }
  await browser.close();
  return { opening: median(openings), forward: median(forward), backward: median(backward), history: median(history) };
}

/** From a change of the address to the first screen refresh at which an element has other text. */
function timeOf(tab: Page, hash: string, id: string): Promise<number> {
  return tab.evaluate(
    async ({ hash, id }) => {
      await new Promise((resolve) => setTimeout(resolve, 100));
      const [before, start] = [document.getElementById(id)?.textContent, performance.now()];
      location.hash = hash;
      do await new Promise(requestAnimationFrame);
      while (document.getElementById(id)?.textContent === before);
      return performance.now() - start;
    },
    { hash, id },
  );
}
