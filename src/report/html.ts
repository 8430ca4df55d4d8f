import { readFileSync } from 'node:fs';
import { packagePath } from '../core/package-root.ts';
import { escapeMarkup } from '../core/wording.ts';
import { headline } from './results.ts';
import type { Results } from './results-schema.ts';
import { textReport } from './text.ts';

/** In characters. Escaped, it still leaves the results within the first MiB, where a later run looks for them. */
const MAX_VERDICT_LENGTH = 100_000;

const read = (...path: string[]): string => readFileSync(packagePath(...path), 'utf8');

/** One page with its style, code and results inside. Only the pictures lie beside it, and load on demand. */
export function htmlReport(results: Results): string {
  const [start, end] = pageAroundData('report', headline(results), textReport(results, false));
  // The results come before the code: they are how a later run knows this page for its own.
  return `${start}<script type="application/json" id="results">${scriptJson(results)}</script>\n${end}`;
}

/** One file with all that it shows. `blocks` are HTML elements, which together may be longer than a string can be. */
export function framePage(blocks: readonly Buffer[]): Buffer {
  const [start, end] = pageAroundData('frame', 'inspect: a frame, draw by draw');
  return Buffer.concat([Buffer.from(start), ...blocks, Buffer.from(end)]);
}

/** `title` and `verdict` are what a browser shows that cannot run the page. They come first, to outlast any cut. */
function pageAroundData(page: 'report' | 'frame', title: string, verdict: string = ''): string[] {
  const parts: Readonly<Record<string, string>> = {
    style: `<style>\n${read('assets', 'viewer.css')}${read('assets', `${page}.css`)}</style>`,
    headline: escapeMarkup(title),
    verdict: escapeMarkup(verdict.slice(0, MAX_VERDICT_LENGTH)),
    code: `<script type="module">${read('dist', 'browser', `${page}.js`)}</script>`,
  };
  return read('assets', 'page.html')
    .split('<!-- data -->')
    .map((half) => half.replace(/<!-- ([a-z]+) -->/g, (_, part: string) => parts[part]));
}

/** With no `<`, nothing in it can end the script element. */
function scriptJson(value: unknown): string {
  return JSON.stringify(value).replaceAll('<', '\\u003c');
}
