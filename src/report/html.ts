import { readFileSync } from 'node:fs';
import { packagePath } from '../core/package-root.ts';
import type { Results } from './results.ts';

/** One page with its style, code and results inside. Only the pictures lie beside it, and load on demand. */
export function htmlReport(results: Results): string {
  const read = (...path: string[]): string => readFileSync(packagePath(...path), 'utf8');
  const parts: Readonly<Record<string, string>> = {
    style: `<style>\n${read('assets', 'report.css')}</style>`,
    scripts: [
      // The results come first: they are how a later run knows this page for its own.
      `<script type="application/json" id="results">${scriptJson(results)}</script>`,
      `<script type="module">${read('dist', 'browser', 'report.js')}</script>`,
    ].join('\n'),
  };
  return read('assets', 'report.html').replace(/<!-- (style|scripts) -->/g, (_, part: string) => parts[part]);
}

/** With no `<`, nothing in it can end the script element. */
function scriptJson(value: unknown): string {
  return JSON.stringify(value).replaceAll('<', '\\u003c');
}
