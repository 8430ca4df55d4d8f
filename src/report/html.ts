import { readFileSync } from 'node:fs';
import { packagePath } from '../core/package-root.ts';
import type { Results } from './results-schema.ts';

const read = (...path: string[]): string => readFileSync(packagePath(...path), 'utf8');

/** One page with its style, code and results inside. Only the pictures lie beside it, and load on demand. */
export function htmlReport(results: Results): string {
  const [start, end] = pageAroundData('report');
  // The results come before the code: they are how a later run knows this page for its own.
  return `${start}<script type="application/json" id="results">${scriptJson(results)}</script>\n${end}`;
}

/** One file with all that it shows. `blocks` are HTML elements, which together may be longer than a string can be. */
export function framePage(blocks: readonly Buffer[]): Buffer {
  const [start, end] = pageAroundData('frame');
  return Buffer.concat([Buffer.from(start), ...blocks, Buffer.from(end)]);
}

function pageAroundData(page: 'report' | 'frame'): string[] {
  const parts: Readonly<Record<string, string>> = {
    style: `<style>\n${read('assets', 'viewer.css')}${read('assets', `${page}.css`)}</style>`,
    stage: read('assets', 'stage.html'),
    'stage keys': read('assets', 'stage-keys.html'),
    code: `<script type="module">${read('dist', 'browser', `${page}.js`)}</script>`,
  };
  return read('assets', `${page}.html`)
    .split('<!-- data -->')
    .map((half) => half.replace(/<!-- ([a-z ]+) -->/g, (_, part: string) => parts[part]));
}

/** With no `<`, nothing in it can end the script element. */
function scriptJson(value: unknown): string {
  return JSON.stringify(value).replaceAll('<', '\\u003c');
}
