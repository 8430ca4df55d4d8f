import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { packagePath } from '../core/package-root.ts';
import type { Results } from './results.ts';

const VIEWER = 'report/viewer/main.js';

/** One page with its style, code and results inside. Only the pictures lie beside it, and load on demand. */
export function htmlReport(results: Results): string {
  const parts: Readonly<Record<string, string>> = {
    style: `<style>\n${readFileSync(packagePath('assets', 'report.css'), 'utf8')}</style>`,
    scripts: [
      `<script type="application/json" id="results">${scriptJson(results)}</script>`,
      `<script type="importmap">${scriptJson({ imports: linkModule(VIEWER, {}) })}</script>`,
      `<script type="module">import '${VIEWER}';</script>`,
    ].join('\n'),
  };
  const page = readFileSync(packagePath('assets', 'report.html'), 'utf8');
  return page.replace(/<!-- (style|scripts) -->/g, (_, part: string) => parts[part]);
}

/** With no `<`, nothing in it can end the script element. */
function scriptJson(value: unknown): string {
  return JSON.stringify(value).replaceAll('<', '\\u003c');
}

/** A page opened from disk may not import files, so an import map holds the compiled modules as data URLs. */
function linkModule(path: string, imports: Record<string, string>): Record<string, string> {
  if (path in imports) return imports;
  const source = readFileSync(packagePath('dist', path), 'utf8').replace(/ from ["'](\..+?)["'];/g, (_, relative) => {
    const imported = posix.join(posix.dirname(path), relative);
    linkModule(imported, imports);
    return ` from '${imported}';`;
  });
  imports[path] = `data:text/javascript;base64,${Buffer.from(source).toString('base64')}`;
  return imports;
}
