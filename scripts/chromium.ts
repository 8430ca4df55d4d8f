import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

/** The system's own, for the tests and the benchmark of the HTML pages. */
export function launchChromium(args: string[] = []): Promise<Browser> {
  const names = ['chromium', 'chromium-browser', 'google-chrome', 'chrome.exe', 'msedge.exe'];
  const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((entry) => names.map((name) => join(entry, name)));
  const executablePath = process.env.CHROMIUM_PATH ?? onPath.find((candidate) => existsSync(candidate));
  if (!executablePath) throw new Error('The HTML pages are tested in Chromium: put it on PATH, or set CHROMIUM_PATH');
  return chromium.launch({ executablePath, args });
}
