import { cpSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { packagePath } from '../../../src/core/package-root.ts';
import { encodePng, readPng } from '../../../src/image/png.ts';
import { project, tinyCapture } from '../../support/in-process.ts';

const PRUNE = ['--update', '--prune'];
const onLinux = test.runIf(process.platform === 'linux');
const goldensIn = (folder) => folder.list('gold').flatMap((path) => /(.*)\.render\.png$/.exec(path)?.[1] ?? []);

/** With goldens for all of `shots`. `isOld` makes them those of release 0.1.0, which recorded no owners. */
async function withGoldens(names, { isOld = false, files = {} } = {}) {
  const folder = project({
    ...Object.fromEntries(names.map((name, i) => [`shots/${name}.json`, tinyCapture(i)])),
    ...files,
  });
  expect((await folder.check('shots', '--update')).code).toBe(0);
  if (isOld)
    for (const path of folder.list('gold').filter((each) => each.endsWith('.owner.json')))
      rmSync(folder.at(`gold/${path}`));
  return folder;
}

describe('--prune', () => {
  test('deletes a golden whose own capture is gone, and no other', async () => {
    const folder = await withGoldens(['a', 'sub/b', 'c']);
    rmSync(folder.at('shots/sub'), { recursive: true });
    expect(await folder.check('shots')).toMatchObject({ code: 1, statuses: { 'sub/b': 'missing' } });
    expect((await folder.check('shots', ...PRUNE)).code).toBe(0);
    expect(folder.list('gold')).toEqual(
      ['a', 'c'].flatMap((name) => ['frame.json', 'owner.json', 'render.png'].map((end) => `${name}.${end}`)),
    );
  });

  test.each([false, true])('keeps the goldens that a suite does not list (of 0.1.0: %s)', async (isOld) => {
    const folder = await withGoldens(['a', 'b'], { isOld, files: { 'shots/some.json': { cases: ['a.json'] } } });
    const { code, stderr } = await folder.check('shots/some.json', ...PRUNE);
    expect([code, goldensIn(folder), stderr]).toEqual([
      0,
      ['a', 'b'],
      expect.stringContaining('1 golden not asked for'),
    ]);
  });

  test.each([
    [['shots/a.json'], ['a', 'sub/c']],
    [['shots/*.json'], ['a', 'sub/c']],
    [['shots/**/*.json'], ['a']],
  ])('of %j reaches only as far as that would have found a capture', async (inputs, left) => {
    const folder = await withGoldens(['a', 'b', 'sub/c']);
    for (const path of ['shots/b.json', 'shots/sub']) rmSync(folder.at(path), { recursive: true });
    await folder.check(...inputs, ...PRUNE);
    expect(goldensIn(folder)).toEqual(left);
  });

  test('of a suite keeps the goldens of a folder beside it that was renamed', async () => {
    const folder = project({
      'priv/p.json': tinyCapture(),
      'a.json': tinyCapture(1),
      'suite.json': { cases: ['a.json'] },
    });
    for (const input of ['priv', 'suite.json']) await folder.check(input, '--update');
    renameSync(folder.at('priv'), folder.at('private'));
    const { code, results } = await folder.check('suite.json', ...PRUNE);
    expect([code, results.unjudged, goldensIn(folder)]).toEqual([0, ['p'], ['a', 'p']]);
  });

  test('deletes the golden of a case or a phase that its suite has dropped, which is missing until then', async () => {
    const phases = (...atmosphereSeconds) => ({ capture: 'a.json', atmosphereSeconds });
    const folder = project({
      'a.json': tinyCapture(),
      'b.json': tinyCapture(1),
      'suite.json': { cases: [phases(1, 2), 'b.json'] },
    });
    await folder.check('suite.json', '--update');
    folder.write('suite.json', { cases: [phases(1)] });
    const { code, statuses, results } = await folder.check('suite.json');
    expect([code, statuses]).toEqual([1, { 'a@1s': 'passed', 'a@2s': 'missing', b: 'missing' }]);
    expect(results.cases[0].reasons[0]).toContain('suite.json no longer lists it');
    expect([(await folder.check('suite.json', ...PRUNE)).code, goldensIn(folder)]).toEqual([0, ['a@1s']]);
  });

  test('fails a case that was dropped while its suite was renamed, and deletes nothing on that guess', async () => {
    const suite = (...names) => ({ cases: names.map((name) => ({ capture: 'a.json', name })) });
    const folder = project({
      'a.json': tinyCapture(),
      'old.json': suite('kept', 'lost'),
      'other.json': suite('apart'),
    });
    await folder.check('old.json', 'other.json', '--update');
    rmSync(folder.at('old.json'));
    folder.write('new.json', suite('kept'));
    expect((await folder.check('other.json')).code).toBe(0);
    const { code, statuses, results } = await folder.check('new.json', ...PRUNE);
    expect([code, statuses]).toEqual([1, { kept: 'passed', lost: 'missing' }]);
    expect(results.cases[0].reasons[0]).toContain('old.json, which is not there');
    expect(goldensIn(folder)).toEqual(['apart', 'kept', 'lost']);
  });

  test("keeps the goldens of a suite's recording when another frame of it is asked for", async () => {
    const folder = project({ 'suite.json': { cases: ['a.trace'] } });
    cpSync(packagePath('tests', 'fixtures', 'recordings', 'plain.trace'), folder.at('a.trace'));
    for (const flags of [['--frame', '1'], []]) await folder.check('suite.json', ...PRUNE, '--no-html', ...flags);
    expect(goldensIn(folder)).toEqual(['a-frame1', 'a']);
  });

  test("keeps another suite's goldens in the same folder", async () => {
    const suite = (name) => ({ cases: [{ capture: 'a.json', name }] });
    const folder = project({ 'a.json': tinyCapture(), 'one.json': suite('first'), 'two.json': suite('second') });
    for (const file of ['one.json', 'two.json', 'one.json']) expect((await folder.check(file, ...PRUNE)).code).toBe(0);
    expect(goldensIn(folder)).toEqual(['first', 'second']);
  });

  test('keeps the goldens of dusk.zip and of DUSK2.JSON', async () => {
    const folder = project({ 'shots/a.json': tinyCapture(), 'shots/DUSK2.JSON': tinyCapture(1) });
    await folder.command('--legacy-camera-capture', 'shots/a.json', '--bundle', '--no-image');
    renameSync(folder.at('out/a.bundle.zip'), folder.at('shots/dusk.zip'));
    await folder.check('shots/a.json', 'shots/DUSK2.JSON', 'shots/dusk.zip', '--update');
    await folder.check('shots/a.json', ...PRUNE);
    expect(goldensIn(folder)).toEqual(['DUSK2', 'a', 'dusk']);
  });

  onLinux('takes a link that leads nowhere for a capture that fails, not for one that is gone', async () => {
    const folder = await withGoldens(['a', 'b']);
    rmSync(folder.at('shots/b.json'));
    symlinkSync('unmounted/b.json', folder.at('shots/b.json'));
    const { code, statuses, stderr } = await folder.check('shots', ...PRUNE);
    expect([code, statuses.b, goldensIn(folder)]).toEqual([2, 'error', ['a', 'b']]);
    expect(stderr).toContain('a link to a file that is not there');
  });

  test('keeps the goldens of a folder that is now spelled in another letter case', async () => {
    const folder = await withGoldens(['a', 'sub/b']);
    renameSync(folder.at('shots/sub'), folder.at('shots/SUB'));
    expect([(await folder.check('shots/a.json', ...PRUNE)).code, goldensIn(folder)]).toEqual([0, ['a', 'sub/b']]);
  });

  test("leaves a linked folder of goldens and the user's own files alone", async () => {
    const folder = await withGoldens(['a', 'b'], { files: { 'gold/mine.frame.json': '{"mine": 1}' } });
    mkdirSync(folder.at('elsewhere'));
    for (const ending of ['frame.json', 'render.png'])
      cpSync(folder.at(`gold/b.${ending}`), folder.at(`elsewhere/x.${ending}`));
    symlinkSync(folder.at('elsewhere'), folder.at('gold/linked'), 'junction');
    const before = folder.snapshot('gold');
    expect([(await folder.check('shots', ...PRUNE)).code, folder.snapshot('gold')]).toEqual([0, before]);
  });

  test('never guesses whose a golden of 0.1.0 is', async () => {
    const folder = await withGoldens(['a', 'b'], { isOld: true });
    rmSync(folder.at('shots/b.json'));
    const { code, statuses } = await folder.check('shots', ...PRUNE);
    expect([code, statuses, goldensIn(folder)]).toEqual([1, { a: 'passed', b: 'missing' }, ['a', 'b']]);
  });

  test('deletes nothing after the goldens were moved to where their records lead nowhere', async () => {
    const folder = await withGoldens(['a', 'b']);
    mkdirSync(folder.at('tests'));
    renameSync(folder.at('gold'), folder.at('tests/gold'));
    const { code } = await folder.batch('check', 'shots/a.json', '--golden', 'tests/gold', ...PRUNE);
    expect([code, folder.list('tests/gold').length]).toEqual([0, 6]);
    expect(JSON.parse(folder.read('tests/gold/a.owner.json')).capture).toBe('../../shots/a.json');
  });

  test('deletes nothing after the goldens were moved into the folder that is checked', async () => {
    const folder = await withGoldens(['a', 'sub/b']);
    renameSync(folder.at('gold'), folder.at('shots/sub/gold'));
    const { code, statuses } = await folder.batch('check', 'shots/sub', '--golden', 'shots/sub/gold', ...PRUNE);
    expect([code, statuses, folder.list('shots/sub/gold').length]).toEqual([0, { 'sub/b': 'passed' }, 6]);
  });

  test('keeps the goldens of a folder that is neither named nor there, and says that they have no capture', async () => {
    const folder = await withGoldens(['x/a', 'y/b', 'z/c']);
    rmSync(folder.at('shots/z'), { recursive: true });
    const { code, statuses } = await folder.check('shots/x', 'shots/y', ...PRUNE);
    expect([code, statuses['z/c'], goldensIn(folder)]).toEqual([1, 'missing', ['x/a', 'y/b', 'z/c']]);
  });
});

describe('a golden knows its capture', () => {
  test.each([false, true])('however the capture is named on the command line (of 0.1.0: %s)', async (isOld) => {
    const folder = await withGoldens(['frame', 'base/frame'], { isOld });
    const other = folder.read('gold/frame.frame.json');
    folder.write('shots/base/frame.json', tinyCapture(7));
    const { code, statuses } = await folder.check('shots/base/frame.json', '--update');
    expect([code, statuses, folder.read('gold/frame.frame.json') === other]).toEqual([
      0,
      { 'base/frame': 'changed' },
      true,
    ]);
  });

  test('after the captures were moved, one that is named alone does not take the golden of its namesake', async () => {
    const folder = await withGoldens(['frame', 'base/frame']);
    renameSync(folder.at('shots'), folder.at('moved'));
    expect((await folder.check('moved/base/frame.json', '--update')).statuses).toEqual({ 'base/frame': 'passed' });
  });

  test('after a suite was renamed, its capture does not take a golden that the suite had named', async () => {
    const folder = project({
      'a.json': tinyCapture(),
      'one.json': { cases: [{ capture: 'a.json', atmosphereSeconds: [500] }] },
    });
    await folder.check('one.json', '--update');
    renameSync(folder.at('one.json'), folder.at('two.json'));
    expect((await folder.check('a.json', '--update')).statuses).toEqual({ a: 'new' });
  });

  test('a new capture is named like its neighbours, and never takes the name of another', async () => {
    const folder = await withGoldens(['x/frame', 'y/frame'], { files: { 'other/x/frame.json': tinyCapture(9) } });
    folder.write('shots/x/more.json', tinyCapture(5));
    expect((await folder.check('shots/x/more.json', '--update')).statuses).toEqual({ 'x/more': 'new' });
    const before = folder.snapshot('gold/x');
    expect((await folder.check('other', '--update')).statuses).toEqual({ 'other/x/frame': 'new' });
    expect(folder.snapshot('gold/x')).toEqual(before);
  });

  test("a suite does not overwrite another suite's golden of the same name", async () => {
    const suite = (atmosphereSeconds) => ({ cases: [{ capture: 'a.json', atmosphereSeconds }] });
    const folder = project({ 'a.json': tinyCapture(), 'one.json': suite(100), 'two.json': suite(500) });
    await folder.check('one.json', '--update');
    const before = folder.snapshot('gold');
    const { code, stderr } = await folder.check('two.json', '--update');
    expect([code, stderr, folder.snapshot('gold')]).toEqual([
      2,
      expect.stringContaining('belongs to one.json'),
      before,
    ]);
  });

  test('a golden of 0.1.0 is not replaced by a namesake while its own capture has none', async () => {
    const folder = await withGoldens(['frame'], { isOld: true, files: { 'frame.json': tinyCapture(3) } });
    const before = folder.read('gold/frame.frame.json');
    const { statuses } = await folder.check('frame.json', 'shots', '--update');
    expect([statuses.frame, folder.read('gold/frame.frame.json') === before]).toEqual(['error', true]);
  });

  test.each([
    ['Dusk', 'dusk'],
    ['caf\u00e9', 'cafe\u0301'],
  ])('%s renamed %s is one golden', async (from, to) => {
    const folder = await withGoldens([from]);
    renameSync(folder.at(`shots/${from}.json`), folder.at(`shots/${to}.json`));
    expect([(await folder.check('shots', '--update')).statuses, goldensIn(folder)]).toEqual([
      { [from]: 'passed' },
      [from],
    ]);
  });

  test('its record is relative, has forward slashes, and is not written again after Git changed its line endings', async () => {
    const folder = await withGoldens(['sub/a']);
    const record = folder.read('gold/sub/a.owner.json');
    expect(JSON.parse(record)).toEqual({ schema: 'fparkan-owner-v1', capture: '../../shots/sub/a.json' });
    folder.write('gold/sub/a.owner.json', record.replaceAll('\n', '\r\n'));
    await folder.check('shots', '--update');
    expect(folder.read('gold/sub/a.owner.json')).toContain('\r\n');
  });
});

describe('no case vanishes', () => {
  test.each([false, true])('a capture that is moved up a folder fails by name (of 0.1.0: %s)', async (isOld) => {
    const folder = await withGoldens(['a', 'b'], { isOld });
    renameSync(folder.at('shots/b.json'), folder.at('b.json'));
    expect(await folder.check('shots')).toMatchObject({ code: 1, statuses: { a: 'passed', b: 'missing' } });
  });

  test.each([[{}], [{ schema: 'fparkan-legacy-camra-v1' }]])(
    '%j in place of a capture fails by name',
    async (content) => {
      const folder = await withGoldens(['a', 'b']);
      folder.write('shots/b.json', content);
      folder.write('shots/c.json', content);
      folder.write('shots/c.png', 'a screenshot');
      expect(await folder.check('shots')).toMatchObject({ code: 2, statuses: { a: 'passed', b: 'error', c: 'error' } });
    },
  );

  test.each([[[]], [{ steps: [] }], [{ schema: 'fparkan-frame-v1' }]])(
    '%j in place of a capture that has a golden fails by name',
    async (content) => {
      const folder = await withGoldens(['a', 'b']);
      folder.write('shots/b.json', content);
      expect(await folder.check('shots')).toMatchObject({ code: 2, statuses: { a: 'passed', b: 'error' } });
    },
  );

  test('JSON of no kind fails beside a screenshot whose name has another letter case', async () => {
    const folder = project({ 'shots/b.json': {}, 'shots/B.PNG': 'a screenshot' });
    expect((await folder.check('shots')).statuses).toEqual({ b: 'error' });
  });

  test('a capture that was deleted while its folder was moved fails by name', async () => {
    const folder = await withGoldens(['a', 'b']);
    renameSync(folder.at('shots'), folder.at('moved'));
    rmSync(folder.at('moved/b.json'));
    expect(await folder.check('moved')).toMatchObject({ code: 1, statuses: { a: 'passed', b: 'missing' } });
  });

  test('a link to a folder that is not there fails by name', async () => {
    const folder = project({ 'shots/a.json': tinyCapture() });
    symlinkSync(folder.at('unmounted'), folder.at('shots/Mission.01'), 'junction');
    const { code, stderr } = await folder.check('shots', '--update');
    expect([code, stderr]).toEqual([2, expect.stringContaining('Mission.01: a link to a folder that is not there')]);
  });

  test('what is passed over is counted', async () => {
    const folder = await withGoldens(['a'], {
      files: { 'shots/notes.json': { by: 'me' }, 'shots/a.png': '', 'shots/lone.png': '' },
    });
    const { code, stderr } = await folder.check('shots');
    expect([code, stderr]).toEqual([0, expect.stringContaining('1 passed; 2 files passed over')]);
  });
});

describe('a file that --update must not take for a damaged golden', () => {
  const converted = (from, to) => (text) => Buffer.from(text.replace(from, to), 'latin1');
  test.each([
    ['frame.json', () => 'version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n', 'git lfs pull'],
    ['render.png', () => 'version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n', 'git lfs pull'],
    ['render.png', () => '/annex/objects/SHA256E-s9--00.png\n', 'git annex get'],
    ['render.png', () => '../shared/a.render.png', 'core.symlinks'],
    ['render.png', converted(/\r\n/g, '\n'), '.gitattributes'],
    ['render.png', converted(/\r?\n/g, '\r\n'), '.gitattributes'],
    ['frame.json', (text) => text.replace('  "clocks"', '<<<<<<< HEAD\n  "clocks"'), 'merge conflict'],
    ['owner.json', (text) => `<<<<<<< HEAD\n${text}`, 'merge conflict'],
    ['frame.json', () => '{"mine": true}', 'not a frame dump'],
  ])('%s (%#) fails with its cause, and stays', async (ending, change, cause) => {
    const folder = await withGoldens(['a']);
    folder.write(`gold/a.${ending}`, change(folder.read(`gold/a.${ending}`)));
    const before = folder.snapshot('gold');
    const { code, stderr } = await folder.check('shots', '--update');
    expect([code, stderr, folder.snapshot('gold')]).toEqual([2, expect.stringContaining(cause), before]);
  });

  test('while one that is cut off is replaced', async () => {
    const folder = await withGoldens(['a']);
    const before = folder.snapshot('gold');
    for (const path of ['a.frame.json', 'a.render.png'])
      folder.write(`gold/${path}`, Buffer.from(before[path].slice(0, 60), 'latin1'));
    expect([
      (await folder.check('shots')).code,
      (await folder.check('shots', '--update')).code,
      folder.snapshot('gold'),
    ]).toEqual([2, 0, before]);
  });
});

describe('names', () => {
  const named = (name) => project({ 'a.json': tinyCapture(), 'suite.json': { cases: [{ capture: 'a.json', name }] } });

  test.each(['a:b', 'NUL', 'x/com1.left', 'end.', 'end /x', 'a?', 'a\u0007', 'git~1/x', 'я'.repeat(123)])(
    '%j is refused when the suite is read',
    async (name) => {
      const folder = named(name);
      const { code, stderr } = await folder.check('suite.json', '--update');
      expect([code, stderr, folder.list('gold')]).toEqual([2, expect.stringContaining('cases.0.name'), []]);
    },
  );

  test.each(['я'.repeat(122), '[a] (b) #1 100% {c}!', 'node_modules/x', 'console', '__proto__'])(
    '%j works',
    async (name) => {
      const folder = named(name);
      expect([
        (await folder.check('suite.json', '--update')).code,
        (await folder.check('suite.json')).code,
        goldensIn(folder),
      ]).toEqual([0, 0, [name]]);
    },
  );

  onLinux('a capture whose name Windows cannot hold gets no golden', async () => {
    const folder = project({ 'shots/12:30.json': tinyCapture() });
    expect([(await folder.check('shots', '--update')).code, folder.list('gold')]).toEqual([2, []]);
  });
});

test('render writes over a golden only for its own capture', async () => {
  const folder = await withGoldens(['a'], { files: { 'other/a.json': tinyCapture(3) } });
  const before = folder.snapshot('gold');
  const { code, stderr } = await folder.command('other/a.json', '--out', 'gold');
  expect([code, stderr, folder.snapshot('gold')]).toEqual([2, expect.stringContaining('is the golden of'), before]);
  expect((await folder.command('shots/a.json', '--out', 'gold')).code).toBe(0);
});

test.each([
  ['a.render.png', 'changed'],
  ['a.frame.json', 'passed'],
])('without %s a golden fails, under --pixels-only it is %s, and --update makes it whole', async (file, status) => {
  const folder = await withGoldens(['a']);
  const whole = folder.snapshot('gold');
  rmSync(folder.at(`gold/${file}`));
  const [result] = (await folder.check('shots')).results.cases;
  expect(result).toMatchObject({ status: 'changed', reasons: [expect.stringMatching(`^half .* is gone: .*${file}`)] });
  expect((await folder.check('shots', '--pixels-only')).statuses).toEqual({ a: status });
  await folder.check('shots', '--update');
  expect(folder.snapshot('gold')).toEqual(whole);
  expect((await folder.check('shots', '--update')).results.cases[0].updated).toBeUndefined();
});

test('a golden that passes within a tolerance does not drift with --update', async () => {
  const folder = project({ 'shots/a.json': tinyCapture(0) });
  const update = (...flags) => folder.check('shots', '--raster', 'hardware', '--update', ...flags);
  await update();
  const [before, picture] = [folder.read('gold/a.frame.json'), readPng(folder.at('gold/a.render.png'))];
  picture.pixels[0] ^= 1;
  folder.write('gold/a.render.png', encodePng(picture));
  folder.write('gold/a.frame.json', before.replace(/"color": "\w+"/, `"color": "${'0'.repeat(16)}"`));
  const golden = folder.snapshot('gold');
  expect((await update('--max-difference', '1')).statuses).toEqual({ a: 'passed' });
  expect(folder.snapshot('gold')).toEqual(golden);
});
