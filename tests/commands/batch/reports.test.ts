import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { packagePath } from '../../../src/core/package-root.ts';
import { encodePng } from '../../../src/image/png.ts';
import { drawOf, dumpWith, flat, hash } from '../../support/builders.ts';
import { copyOfInstall, readJson } from '../../support/cli.ts';
import { project, run, tinyCapture } from '../../support/in-process.ts';

const [dark, light] = [10, 200].map((level) => encodePng(flat(4, 4, level)));
const PAIR = { 'a/x.png': dark, 'b/x.png': light };
const SHOTS = { 'shots/a.json': tinyCapture(), 'shots/b.json': tinyCapture(1) };

describe("a report's folder", () => {
  test("keeps the user's own files, and refuses to replace their page", async () => {
    const mine = {
      'views/app.js': 'mine',
      'views/0123456789abcdef.js': 'mine',
      'frames/x.render.png': 'mine',
      'index.html': 'mine',
    };
    const folder = project({
      ...PAIR,
      ...Object.fromEntries(Object.entries(mine).map(([path, text]) => [`site/diff/${path}`, text])),
    });
    const { code, stderr } = await folder.command('diff', 'a', 'b', '--out', 'site');
    expect([code, stderr, folder.snapshot('site/diff')]).toEqual([
      2,
      expect.stringContaining('index.html is not from an earlier report'),
      mine,
    ]);
    for (const _ of [1, 2]) expect((await folder.command('diff', 'a', 'b', '--out', 'site', '--no-html')).code).toBe(1);
    expect(folder.snapshot('site/diff')).toMatchObject(mine);
  });

  test('is never cleared or written through a link', async () => {
    const folder = project(SHOTS);
    await folder.check('shots');
    await folder.batch('check', 'shots', '--golden', 'kept', '--update', '--out', 'other');
    rmSync(folder.at('out/check/frames'), { recursive: true });
    symlinkSync(folder.at('kept'), folder.at('out/check/frames'), 'junction');
    const before = folder.snapshot('kept');
    expect([(await folder.check('shots')).code, folder.snapshot('kept')]).toEqual([2, before]);
  });

  test("loses the last run's frames and pictures, even after a refused run in between, and no others", async () => {
    const folder = project(SHOTS);
    await folder.check('shots');
    folder.write('out/check/frames/mine.render.png', 'mine');
    expect((await folder.check('shots', '--prune')).code).toBe(2);
    await folder.check('shots', '--update', '--no-html');
    expect(folder.list('out/check')).toEqual(['frames/mine.render.png', 'results.json']);
  });

  test('names its pictures by their content', async () => {
    const folder = project(PAIR);
    const viewOf = async () => (await folder.batch('diff', 'a', 'b')).results.cases[0].view;
    const first = await viewOf();
    folder.write('b/x.png', encodePng(flat(4, 4, 99)));
    expect(await viewOf()).not.toBe(first);
  });
});

describe('no old verdict survives the start of a run', () => {
  const REPORTS = ['--junit', 'junit.xml', '--markdown', 'summary.md'];
  test.each([
    ['a bad combination', ['--prune']],
    ['a bad value', ['--seed', 'x']],
    ['an unknown flag', ['--updat']],
    ['a limit given twice', ['--max-difference', '1', '--max-difference', '2']],
    ['--only that matches nothing', ['--only', 'nothing']],
  ])('that is refused for %s', async (_, flags) => {
    const folder = project(SHOTS);
    expect((await folder.check('shots', '--update', ...REPORTS)).code).toBe(0);
    expect((await folder.command('check', 'shots', '--golden', 'gold', ...flags, ...REPORTS)).code).toBe(2);
    const verdicts = ['junit.xml', 'summary.md', 'out/check/results.json', 'out/check/index.html'];
    expect(verdicts.filter((path) => existsSync(folder.at(path)))).toEqual([]);
  });

  test('that is refused for a flag before the command', async () => {
    const folder = project(PAIR);
    await folder.command('diff', 'a', 'a', '--out', 'o', ...REPORTS);
    expect((await folder.command('--out', 'o', 'diff', 'a', 'a', ...REPORTS)).code).toBe(2);
    expect(['junit.xml', 'o/diff/results.json'].filter((path) => existsSync(folder.at(path)))).toEqual([]);
  });
});

describe('--markdown', () => {
  const headings = (text) => [...text.matchAll(/^## \S+ fparkan-render (\w+)/gm)].map((match) => match[1]);

  test("keeps the file's other text and other commands' summaries, and replaces its own", async () => {
    const folder = project({ ...PAIR, ...SHOTS, 's.md': '# Build \xff\n| a | b |\n' });
    const before = folder.read('s.md');
    folder.write('b/x.png', dark);
    await folder.command('diff', 'a', 'b', '--markdown', 's.md');
    await folder.command('check', 'shots', '--golden', 'gold', '--markdown', 's.md');
    folder.write('b/x.png', light);
    await folder.command('diff', 'a', 'b', '--markdown', 's.md');
    const text = folder.read('s.md');
    expect([text.startsWith(before), headings(text), text.includes('1 passed')]).toEqual([
      true,
      ['check', 'diff'],
      false,
    ]);
  });

  test.each([
    ['inputs', ['a', 'a']],
    ['options', ['a', 'b', '--max-difference', '255']],
  ])('keeps a red summary beside the green one of a batch with other %s, and through a refusal', async (_, green) => {
    const folder = project(PAIR);
    const marksAfter = async (args) => {
      await folder.command('diff', ...args, '--no-html', '--markdown', 's.md');
      return readFileSync(folder.at('s.md'), 'utf8').match(/(?<=^## )\S+/gm);
    };
    await marksAfter(['a', 'b']);
    expect([await marksAfter(green), await marksAfter([...green, '--typo'])]).toEqual([['❌', '✅'], ['❌']]);
  });

  test('replaces a summary of 0.2.0, which names no batch', async () => {
    const folder = project({
      ...SHOTS,
      's.md': readFileSync(packagePath('tests', 'fixtures', 'stored', '0.2.0', 'summary.md')),
    });
    await folder.command('compare', 'shots', '--shard', '1/2', '--no-html', '--markdown', 's.md');
    expect(folder.read('s.md').match(/(?<=compare, )shard .../g)).toEqual(['shard 2/2', 'shard 1/2']);
  });

  test('keeps its file under 1 MiB, whatever the batches, and counts what it leaves out', async () => {
    const { cases, ...results } = readJson(packagePath('tests', 'fixtures', 'stored', '0.2.0', 'baseline.json'));
    const trials = Array.from({ length: 60 }, (_, at) => ({ rules: { rule: 'x'.repeat(400) + at }, meanError: at }));
    const many = Array.from({ length: 100 }, (_, at) => ({ ...cases[0], name: `case${at}`, trials }));
    const folder = project({ 'one.json': { ...results, cases: many }, 'two.json': { ...results, cases: many } });
    for (const input of ['one.json', 'two.json'])
      await folder.command('report', input, '--no-html', '--markdown', 's.md');
    const text = folder.read('s.md');
    const left = [...text.matchAll(/and (\d+) more cases/g)].map((match) => Number(match[1]));
    expect(text.length).toBeLessThan(2 ** 20);
    expect([text.match(/\| case\d+ \|/g).length + left[0] + left[1], /and \d+ more lines/.test(text)]).toEqual([
      200,
      true,
    ]);
  });

  test('only ever adds to the summary of a GitHub step', async () => {
    const { cwd, at, read } = project({ ...PAIR, step: 'Earlier.\n' });
    for (const b of ['b', 'a'])
      await run(['diff', 'a', b, '--markdown', 'step'], { cwd, env: { GITHUB_STEP_SUMMARY: at('step') } });
    expect([read('step').startsWith('Earlier.\n'), headings(read('step'))]).toEqual([true, ['diff', 'diff']]);
  });

  test('replaces a summary of 0.1.0, which has no mark', async () => {
    const folder = project({ ...PAIR, 's.md': '## ✅ fparkan-render diff: 1 case, 1 passed\n' });
    await folder.command('diff', 'a', 'b', '--markdown', 's.md');
    expect(folder.read('s.md')).not.toContain('passed');
  });
});

describe('shards', () => {
  const SUITE = { cases: ['shots/a.json', 'shots/b.json'] };
  const changedGame = () => {
    const root = copyOfInstall();
    rmSync(`${root}/sounds.lib`);
    return ['--root', root];
  };

  test.each([
    ['nothing', () => {}, 0, '2 passed'],
    [
      'line endings and the place of the game',
      (folder) => {
        const text = folder.read('gold/shots/b.frame.json').replaceAll('\n', '\r\n');
        folder.write('gold/shots/b.frame.json', Buffer.from(text, 'latin1'));
        return ['--root', copyOfInstall()];
      },
      0,
      '2 passed',
    ],
    ["the other shard's capture", (folder) => folder.write('shots/b.json', tinyCapture(5)), 2, 'different captures'],
    ["the other shard's golden", (folder) => folder.write('gold/shots/b.render.png', dark), 2, 'different goldens'],
    ['the goldens with no case', (folder) => folder.write('gold/c.render.png', dark), 2, 'different goldens'],
    [
      "the other shard's screenshot, in another letter case",
      (folder) => folder.write('shots/b.PNG', dark),
      2,
      'different captures',
    ],
    [
      "a suite's option",
      (folder) => folder.write('suite.json', { ...SUITE, defaults: { seed: 3 } }),
      2,
      'different cases or options',
    ],
    ['the game', changedGame, 2, 'different game files'],
  ])('after %s changed and one shard ran again, report exits with the right code', async (_, change, code, text) => {
    const folder = project({ ...SHOTS, 'suite.json': SUITE });
    await folder.check('suite.json', '--update', '--out', 'first');
    for (const shard of ['1/2', '2/2']) await folder.check('suite.json', '--shard', shard);
    await folder.check('suite.json', '--shard', '1/2', ...(change(folder) ?? []));
    const outcome = await folder.command('report', 'out', '--out', 'joined');
    expect([outcome.code, outcome.stdout + outcome.stderr]).toEqual([code, expect.stringContaining(text)]);
  });

  test('that update and prune in turn judge every case once, and join', async () => {
    const folder = project(Object.fromEntries([...'abcde'].map((name, i) => [`shots/${name}.json`, tinyCapture(i)])));
    await folder.check('shots', '--update', '--out', 'first');
    for (const name of 'ab') rmSync(folder.at(`shots/${name}.json`));
    for (const shard of ['2/2', '1/2']) await folder.check('shots', '--update', '--prune', '--shard', shard);
    const { code, statuses } = await folder.batch('report', 'out');
    expect([code, statuses]).toEqual([0, { a: 'missing', b: 'missing', c: 'passed', d: 'passed', e: 'passed' }]);
  });
});

describe('diff of folders', () => {
  test('compares a frames folder beside a results.json', async () => {
    const folder = project({
      'a/results.json': '{}',
      'b/results.json': '{}',
      'a/frames/x.png': dark,
      'b/frames/x.png': light,
      'a/y.png': dark,
      'b/y.png': dark,
    });
    expect((await folder.batch('diff', 'a', 'b')).statuses).toEqual({ 'frames/x.png': 'changed', 'y.png': 'passed' });
  });

  test('compares the frames of two reports, and counts those of a report that one side holds', async () => {
    const folder = project({ ...SHOTS, 'plain/x.png': dark, 'one/x.png': dark });
    for (const [out, seconds] of [
      ['one', '100'],
      ['two', '500'],
    ])
      await folder.check('shots/a.json', '--out', out, '--atmosphere-seconds', seconds);
    expect((await folder.batch('diff', 'one', 'two')).statuses).toMatchObject({ 'check/frames/a': 'changed' });
    expect(await folder.batch('diff', 'plain', 'one')).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('3 files passed over'),
    });
  });
});

test('diff does not pass two dumps on pixels that it cannot measure', async () => {
  const dump = dumpWith([drawOf('tree')]);
  const folder = project({
    'a.frame.json': dump,
    'other.frame.json': { ...dump, targets: { ...dump.targets, color: hash(1) } },
    'undrawn.frame.json': { ...dump, draws: [], targets: null },
  });
  const codeOf = async (...args) => (await folder.command('diff', 'a.frame.json', ...args)).code;
  expect([
    await codeOf('undrawn.frame.json', '--pixels-only'),
    await codeOf('other.frame.json', '--max-difference', '1'),
    await codeOf('a.frame.json', '--max-difference', '1'),
  ]).toEqual([2, 2, 0]);
});

test('a file or folder that stands in the way of an output is named before anything is drawn', async () => {
  const folder = project({ ...SHOTS, taken: '' });
  const { stderr } = await folder.check('shots', '--update', '--junit', 'shots');
  expect([stderr, folder.list('gold')]).toEqual([expect.stringContaining('shots is a folder'), []]);
  expect((await folder.command('shots/a.json', '--out', 'taken')).stderr).toContain('taken is a file');
});
