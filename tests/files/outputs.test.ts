import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { packagePath } from '../../src/core/package-root.ts';
import { encodePng } from '../../src/image/png.ts';
import { flat } from '../support/builders.ts';
import { project, tinyCapture } from '../support/in-process.ts';

const GZIP = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0);
const FILES = { 'a.json': tinyCapture(), 'x.png': encodePng(flat(4, 4, 10)) };
const [DIFF, RENDER] = [
  ['diff', 'x.png', 'x.png', '--no-html'],
  ['a.json', '--preview-roots', '1'],
];

describe('a run replaces only a file of the kind that it writes', () => {
  test.each([
    ['a.trace.gz', GZIP, [...DIFF, '--junit', 'a.trace.gz']],
    ['pom.xml', '<?xml version="1.0"?>\n<project/>', [...DIFF, '--junit', 'pom.xml']],
    ['a.trace.gz', GZIP, [...DIFF, '--markdown', 'a.trace.gz']],
    ['recording', GZIP, [...DIFF, '--markdown', 'recording']],
    ['pom.xml', '<project/>', [...DIFF, '--markdown', 'pom.xml']],
    ['a.trace.gz', GZIP, [...RENDER, '--readback-out', 'a.trace.gz']],
    ['README.md', '# Mine\n', [...RENDER, '--readback-out', 'README.md']],
    ['out/a.frame.json', '{"mine": 1}', RENDER],
    ['out/a.000001.render.png', 'mine', [...RENDER, '--frames', '2']],
    ['out/a.bundle.zip', GZIP, [...RENDER, '--bundle']],
    ['out/a.frame.html', '<p>mine', ['inspect', 'a.json', '--html']],
    ['out/a.depth.png', 'mine', ['inspect', 'a.json']],
  ])('so %s is refused (%#)', async (path, content, args) => {
    const folder = project({ ...FILES, [path]: content });
    const before = folder.snapshot('.');
    const { code, stderr } = await folder.command(...args);
    expect([code, stderr, folder.snapshot('.')]).toEqual([2, expect.stringContaining('would be overwritten'), before]);
  });

  test.each([
    ['report', [...DIFF, '--junit', 'report']],
    ['tmp.XXXX', [...DIFF, '--markdown', 'tmp.XXXX']],
    ['last.bin', [...RENDER, '--readback-out', 'last.bin']],
    ['out/a.sample.json', [...RENDER, '--save-sample', '--bundle', '--save-capture']],
    ['out/a.frame.html', ['inspect', ...RENDER, '--html', '--picture', 'depth']],
  ])('so %s is written over an empty file, and over its own', async (path, args) => {
    const folder = project({ ...FILES, [path]: '' });
    const codes = [(await folder.command(...args)).code];
    const first = folder.read(path);
    codes.push((await folder.command(...args)).code);
    expect([codes, first.length > 0, folder.read(path) === first]).toEqual([[0, 0], true, true]);
  });
});

test('what was saved of a recording stays when another is replayed under its name', async () => {
  const recording = (name) => readFileSync(packagePath('tests', 'fixtures', 'recordings', `${name}.trace`));
  const folder = project({ 'game.trace': recording('plain') });
  await folder.command('replay', 'game.trace', '--no-image', '--bundle', '--save-capture');
  const { 'game.frame.json': dump, ...saved } = folder.snapshot('out');
  folder.write('game.trace', recording('changed'));
  await folder.command('replay', 'game.trace', '--no-image');
  const { 'game.frame.json': newer, ...left } = folder.snapshot('out');
  expect([Object.keys(left), newer === dump]).toEqual([['game.bundle.zip', 'game.capture.json'], false]);
  expect(left).toEqual(saved);
});
