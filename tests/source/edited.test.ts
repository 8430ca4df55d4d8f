import { expect, test } from 'vitest';
import { project, tinyCapture } from '../support/in-process.ts';

const OMIT = ['--edit', 'terrain:omit'];

test('an edit reaches the dump of a capture and of a bundle, and a suite can set it', async () => {
  const { command, read } = project({
    'a.json': tinyCapture(),
    's.json': [{ capture: 'out/a.bundle.zip', name: 'b', edits: ['terrain:omit'] }],
  });
  const objectsOf = (name) => JSON.parse(read(`${name}.frame.json`)).draws.map(({ source }) => source.object);
  await command('a.json', '--bundle', '--no-image');
  await command('a.json', ...OMIT, '--no-image', '--out', 'one');
  await command('s.json', '--no-image', '--out', 'two');
  expect(objectsOf('out/a')).toContain('terrain');
  expect(objectsOf('one/a')).toEqual(objectsOf('out/a').filter((object) => object !== 'terrain'));
  expect(objectsOf('two/b')).toEqual(objectsOf('one/a'));
  expect(JSON.parse(read('one/a.frame.json')).environment.edits).toEqual(['terrain:omit']);
});

test('of two frames B is edited, or A with --adjust-other', async () => {
  const { batch } = project({ 'a.json': tinyCapture() });
  const reasonsOf = async (...flags) =>
    String((await batch('diff', 'a.json', 'a.json', '--no-findings', ...OMIT, ...flags)).results.cases[0].reasons);
  expect(await reasonsOf()).toContain('removed from pass');
  expect(await reasonsOf('--adjust-other')).toContain('added to pass');
});

test('an edit that selects nothing warns, and one that cannot be read or applied is refused', async () => {
  const { command } = project({ 'a.json': tinyCapture() });
  const run = (...flags) => command('a.json', '--no-image', ...flags);
  expect(await run('--edit', 'material=NONE:omit')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('selects no draw'),
  });
  expect(await run('--edit', 'all:cull=back')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('cull=none|'),
  });
  expect(await run(...OMIT, '--save-sample')).toMatchObject({ code: 2, stderr: expect.stringContaining('--bundle') });
  expect((await command('diff', 'out/a.frame.json', 'out/a.frame.json', ...OMIT)).code).toBe(2);
});
