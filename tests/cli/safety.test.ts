import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, copyOfInstall, installCapture, readJson, scratch, writeJson } from '../support/cli.ts';

const root = copyOfInstall();
const TEXTURES = join(root, 'Textures.lib');
const tiny = (rest) => ({ ...readJson(installCapture('1-textures.json')), viewport: [0, 0, 16, 12], ...rest });
const render = (capture) => ['--root', root, '--legacy-camera-capture', capture];
const check = (...inputs) => ['check', ...inputs, '--root', root];

function project(files) {
  const cwd = scratch();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(join(cwd, path, '..'), { recursive: true });
    if (typeof content === 'string') writeFileSync(join(cwd, path), content);
    else writeJson(join(cwd, path), content);
  }
  return { cwd };
}

test.each([
  [TEXTURES, [...render('a.json'), '--readback-out', TEXTURES]],
  [TEXTURES, [...check('a.json'), '--golden', 'gold', '--markdown', TEXTURES]],
  ['a.depth.png', [...render('a.json'), '--readback-out', 'a.depth.png']],
  ['a.depth.png', ['inspect', 'a.json', '--root', root, '--out', '.']],
  ['b.render.png', [...check('b.json'), '--golden', '.', '--update']],
  ['b.render.png', [...render('b.json'), '--out', '.']],
])('%s survives a command that would write there (%#)', async (victim, args) => {
  const where = project({
    'a.json': tiny(),
    'a.depth.json': tiny(),
    'a.depth.png': 'native',
    'b.json': tiny({ native_frame_png: 'b.render.png' }),
    'b.render.png': 'native',
  });
  const content = () => readFileSync(victim === TEXTURES ? victim : join(where.cwd, victim), 'latin1');
  const before = content();
  expect([(await cli(args, where)).code, content() === before]).toEqual([2, true]);
});

test('an out that is a link into the game folder is not written to unasked', async () => {
  const where = project({ 'a.json': tiny() });
  symlinkSync(root, join(where.cwd, 'out'), 'junction');
  expect([(await cli(render('a.json'), where)).code, existsSync(join(root, 'a.frame.json'))]).toEqual([2, false]);
});

test('pruning from a narrower folder keeps the goldens whose captures are still there', async () => {
  const where = project({ 'two/x/frame.json': tiny(), 'two/y/frame.json': tiny() });
  await cli([...check('two'), '--golden', 'gold', '--update'], where);
  await cli([...check(join('two', 'x')), '--golden', 'gold', '--update', '--prune'], where);
  expect(['x', 'y'].map((name) => readdirSync(join(where.cwd, 'gold', name)).length)).toEqual([3, 3]);
});

test('shards drawn with different options are not joined', async () => {
  const where = project({ 'shots/a.json': tiny(), 'shots/b.json': tiny() });
  for (const shard of [1, 2])
    await cli(
      [...check('shots'), '--golden', 'gold', '--shard', `${shard}/2`, '--atmosphere-seconds', `${shard}`],
      where,
    );
  expect(await cli(['report', 'out'], where)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not shards of one batch'),
  });
});

test('a suite renders as a batch', async () => {
  const where = project({
    'a.json': tiny(),
    'suite.json': { cases: [{ capture: 'a.json', atmosphereSeconds: [1, 2] }] },
  });
  await cli([...render('suite.json'), '--no-image'], where);
  expect(readdirSync(join(where.cwd, 'out'))).toEqual(['a@1s.frame.json', 'a@2s.frame.json']);
});

test.each([
  [['chek', 'a.json'], /unknown command 'chek'\n\(Did you mean check\?\)/],
  [['nowhere.json'], /nowhere.json: no such file/],
  [[...check('broken.json'), '--golden', 'gold', '--only', 'x'], /broken.json: not valid JSON/],
])('the slip %j is answered with its cause', async (args, message) => {
  const { code, stdout, stderr } = await cli(args, project({ 'a.json': tiny(), 'broken.json': '{"cases": [],}' }));
  expect([code, stdout + stderr]).toEqual([2, expect.stringMatching(message)]);
});
