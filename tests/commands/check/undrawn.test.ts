/** `check` does not draw a frame whose draws are its golden's. A run with no adapter shows whether it drew. */

import { cpSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { encodePng, readPng } from '../../../src/image/png.ts';
import { cli, INSTALL, NO_ADAPTER } from '../../support/cli.ts';
import { project, tinyCapture } from '../../support/in-process.ts';

const original = project({ 'a.json': tinyCapture() });
beforeAll(() => original.check('a.json', '--update'));

/** The golden is copied, and then edited. */
function edited(edit = () => {}) {
  const folder = project();
  cpSync(original.cwd, folder.cwd, { recursive: true });
  edit(folder);
  return folder;
}
const withDump = (change) => (folder) => folder.write('gold/a.frame.json', change(folder.read('gold/a.frame.json')));
const withoutAdapter = ({ cwd }, ...flags) =>
  cli(['check', 'a.json', '--golden', 'gold', '--root', INSTALL, ...flags], { cwd, env: NO_ADAPTER });

test.each([
  ['as it was written', undefined],
  ["with Windows's line endings", withDump((text) => text.replaceAll('\n', '\r\n'))],
  ['with other counters, in another layout', withDump((text) => ({ ...JSON.parse(text), coverage: { a: 1 } }))],
])('a golden %s passes with no adapter', async (_, edit) => {
  expect((await withoutAdapter(edited(edit))).code).toBe(0);
});

test.each([[['--always-draw']], [['--raster', 'hardware']], [['--adapter', 'llvmpipe']]])('%j draws', async (flags) => {
  expect((await withoutAdapter(original, ...flags)).code).toBe(3);
});

test('a golden of another revision of the rasteriser is drawn, and held to its pixels', async () => {
  const ofRevision = (targets) =>
    edited(
      withDump((text) => ({ ...JSON.parse(text), targets: { ...JSON.parse(text).targets, revision: 99, ...targets } })),
    );
  expect((await ofRevision({}).check('a.json')).statuses).toEqual({ a: 'passed' });
  const { reasons } = (await ofRevision({ depth: '0'.repeat(16) }).check('a.json')).results.cases[0];
  expect(reasons[0]).toBe('the draws are equal but not the targets (depth), so the rasteriser changed');
});

test("a PNG that is not its dump's fails", async () => {
  const folder = edited(({ at, write }) => {
    const picture = readPng(at('gold/a.render.png'));
    picture.pixels[0] ^= 1;
    write('gold/a.render.png', encodePng(picture));
  });
  expect((await folder.check('a.json')).results.cases[0].reasons[0]).toMatch(/a PNG was edited/);
});

test('a PNG with the same bytes in another shape fails', async () => {
  const folder = edited(({ at, write }) =>
    write('gold/a.render.png', encodePng({ ...readPng(at('gold/a.render.png')), width: 12, height: 16 })),
  );
  expect((await folder.check('a.json')).results.cases[0].reasons).toContain('the size changed: 12×16 → 16×12');
});

test("a merge of one branch's draws with another's pixels fails, until it is updated", async () => {
  const folder = edited(({ write }) => write('a.json', tinyCapture(40)));
  await folder.check('a.json', '--update');
  cpSync(original.at('gold/a.render.png'), folder.at('gold/a.render.png'));
  const targetsOf = (text) => text.slice(text.indexOf('"targets"'));
  withDump((text) => text.replace(targetsOf(text), targetsOf(original.read('gold/a.frame.json'))))(folder);
  expect((await folder.check('a.json')).statuses).toEqual({ a: 'changed' });
  await folder.check('a.json', '--update');
  expect((await withoutAdapter(folder)).code).toBe(0);
});

test('a changed sound fails, though nothing is drawn', async () => {
  const folder = edited(withDump((text) => ({ ...JSON.parse(text), sounds: [{ action: 'none' }] })));
  expect((await withoutAdapter(folder)).code).toBe(1);
});
