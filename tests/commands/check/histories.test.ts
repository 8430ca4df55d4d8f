import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, extname } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { check } from '../../../src/commands/check/command.ts';
import { INSTALL } from '../../support/cli.ts';
import { project, tinyCapture } from '../../support/in-process.ts';

/** The call on the file system that is this many from now fails, as on a full disk. */
const disk = vi.hoisted(() => ({ callsLeft: Infinity }));
vi.mock('node:fs', async (original) => {
  const fs = await original();
  const failing =
    (name) =>
    (...args) => {
      if (disk.callsLeft-- !== 0) return fs[name](...args);
      if (name === 'writeFileSync') fs[name](args[0], 'half');
      throw Object.assign(new Error('the disk is full'), { code: 'ENOSPC', syscall: name });
    };
  return {
    ...fs,
    ...Object.fromEntries(['writeFileSync', 'renameSync', 'unlinkSync'].map((name) => [name, failing(name)])),
  };
});

const CAPTURES = ['shots/a', 'shots/A', 'shots/b', 'shots/x/a', 'shots/x/b', 'shots/y/a', 'a'];
const PLACES = [...CAPTURES.map((stem) => `${stem}.json`), 'shots/c.zip', 'shots/z/d.zip'];
const SUITES = ['one.json', 'shots/two.json'];
const USER_FILES = {
  'gold/mine.frame.json': '{}',
  'gold/x/notes.txt': 'mine',
  'out/check/frames/mine.render.png': 'mine',
  'out/check/views/app.js': 'mine',
};

const place = fc.constantFrom(...PLACES);
const checkStep = fc.record({
  act: fc.constant('check'),
  inputs: fc.subarray([...PLACES, ...SUITES, 'shots', 'shots', 'shots/x', 'shots/*/*.json'], {
    minLength: 1,
    maxLength: 2,
  }),
  mode: fc.constantFrom([], ['--update'], ['--update', '--prune'], ['--update', '--prune']),
  shard: fc.constantFrom([], [], [], ['--shard', '1/2'], ['--shard', '2/2']),
  failsAt: fc.oneof({ arbitrary: fc.constant(Infinity), weight: 3 }, { arbitrary: fc.nat(16), weight: 1 }),
});
const renderRun = fc.record({
  saves: fc.subarray(['--bundle', '--save-sample', '--save-capture'], { maxLength: 2 }),
  flags: fc.constantFrom([], ['--no-image'], ['--no-dump'], ['--frames', '2'], ['--frames', '3', '--no-image']),
});
const renderStep = fc.record({ act: fc.constant('render'), place, first: renderRun, second: renderRun });
const step = fc.oneof(
  { arbitrary: renderStep, weight: 1 },
  { arbitrary: fc.record({ act: fc.constant('race'), first: checkStep, second: checkStep }), weight: 1 },
  { arbitrary: fc.record({ act: fc.constant('drop'), suite: fc.constantFrom(...SUITES) }), weight: 1 },
  { arbitrary: fc.record({ act: fc.constant('write'), place }), weight: 2 },
  { arbitrary: fc.record({ act: fc.constant('move'), place, to: place }), weight: 1 },
  { arbitrary: fc.record({ act: fc.constant('delete'), place }), weight: 1 },
  {
    arbitrary: fc.record({
      act: fc.constant('suite'),
      suite: fc.constantFrom(...SUITES),
      places: fc.subarray(PLACES, { minLength: 1, maxLength: 2 }),
    }),
    weight: 1,
  },
  { arbitrary: checkStep, weight: 6 },
);

const bundles = new Map();

/** The bytes of a capture or a bundle, by the ending of its place. */
async function contentOf(place, variant) {
  if (extname(place) === '.json') return JSON.stringify(tinyCapture(variant));
  if (!bundles.has(variant)) {
    const folder = project({ 'a.json': tinyCapture(variant) });
    await folder.command('a.json', '--bundle', '--no-image', '--preview-roots', '1');
    bundles.set(variant, folder.read('out/a.bundle.zip'));
  }
  return bundles.get(variant);
}

/** What the user has: each capture's variant, which is its own for as long as it is not edited. */
class History {
  folder = project(USER_FILES);
  captures = new Map();
  /** By a golden's name and variant, where that variant stood when the golden was written. */
  writtenFor = new Map();
  /** The cases of each suite. */
  suites = new Map();
  lastVariant = 0;

  async write({ place }) {
    if (this.#hasTwin(place)) return;
    this.captures.set(place, ++this.lastVariant);
    this.folder.write(place, Buffer.from(await contentOf(place, this.lastVariant), 'latin1'));
  }

  move({ place, to }) {
    const variant = this.captures.get(place);
    if (extname(place) !== extname(to)) return;
    if (!variant || this.captures.has(to) || (this.#hasTwin(to) && to.toLowerCase() !== place.toLowerCase())) return;
    mkdirSync(dirname(this.folder.at(to)), { recursive: true });
    renameSync(this.folder.at(place), this.folder.at(to));
    this.captures.delete(place);
    this.captures.set(to, variant);
  }

  delete({ place }) {
    if (this.captures.delete(place)) rmSync(this.folder.at(place));
  }

  suite({ suite, places }) {
    const listed = places.filter((each) => this.captures.has(each));
    // A suite that points a name at another capture means to replace that golden, so these names follow the captures.
    const cases = listed.map((each) => ({
      capture: suite.includes('/') ? `../${each}` : each,
      name: each.replace('shots/', 's-').replace(extname(each), ''),
    }));
    this.#writeSuite(suite, cases);
  }

  /** Accepts all that a suite lists, takes one case out of it, and prunes. */
  async drop({ suite }) {
    this.suite({ suite, places: [...this.captures.keys()].slice(0, 2) });
    const run = (mode) => this.check({ inputs: [suite], mode, shard: [], failsAt: Infinity });
    await run(['--update']);
    this.#writeSuite(suite, this.suites.get(suite).slice(1));
    const dropped = (await run([])).code === 1;
    return { ...(await run(['--update', '--prune'])), dropped };
  }

  /** Renders a capture, and then another under its name. */
  async render({ place, first, second }) {
    if (!this.captures.has(place)) await this.write({ place });
    const outcome = await this.#render(place, first);
    await this.write({ place });
    await this.#render(place, second);
    return outcome;
  }

  /** What was saved is only ever replaced by a run that saves the same, and a still and a sequence leave each other alone. */
  async #render(place, { saves, flags }) {
    const before = this.folder.snapshot('out');
    const { code } = await this.folder.command(place, ...saves, ...flags);
    const after = this.folder.snapshot('out');
    const stem = basename(place, extname(place));
    for (const [path, content] of Object.entries(before)) {
      const [, name, number, kind] = /^(\w+)(\.\d{6})?\.(\w+)\.\w+$/.exec(path) ?? [];
      const isOwn = name?.toLowerCase() === stem.toLowerCase() && Boolean(number) === flags.includes('--frames');
      if (isOwn && ['render', 'frame'].includes(kind)) continue;
      if (isOwn && saves.some((flag) => flag.endsWith(kind))) expect(after).toHaveProperty([path]);
      else expect(after[path], path).toBe(content);
    }
    return { saved: code === 0 && saves.length > 0 };
  }

  /** Of two runs at once into one folder, at most one gives a verdict, and that is the one that stands. */
  async race({ first, second }) {
    const { at } = this.folder;
    const before = this.#goldens();
    const start = ({ inputs, mode }) =>
      check(inputs.map(at), {
        ...{ golden: at('gold'), out: at('out'), root: INSTALL, html: false },
        ...{ update: mode.includes('--update'), prune: mode.includes('--prune') },
      });
    const outcomes = await Promise.allSettled([start(first), start(second)]);
    const verdicts = outcomes.flatMap(({ value }) => value?.results.counts ?? []);
    const standing = this.folder.list('out/check').filter((name) => /^results|\.lock$/.test(name));
    expect(standing.map((name) => JSON.parse(this.folder.read(`out/check/${name}`)).counts)).toEqual(verdicts);
    await this.#expectNothingLost(before, this.#goldens());
    return { raced: outcomes.some(({ reason }) => reason?.message.includes('another run')) };
  }

  async check({ inputs, mode, shard, failsAt }) {
    const before = this.#goldens();
    disk.callsLeft = failsAt;
    const { code, results } = await this.folder.check(...inputs, ...mode, ...shard, '--no-html');
    const didFail = disk.callsLeft < 0;
    disk.callsLeft = Infinity;
    const after = this.#goldens();

    expect(code).toBeLessThanOrEqual(2);
    if (didFail) expect(code).toBe(2);
    if (mode.length === 0) expect(after).toEqual(before);
    await this.#expectNothingLost(before, after);
    for (const { name, status } of results.cases ?? []) {
      if (status === 'passed')
        expect([...this.captures.values()], `the case ${name}`).toContain(before.get(name)?.variant);
    }
    // Green means that each capture that was asked for has a golden of its present self.
    const isInside = (path, input) => path === input || path.startsWith(`${input}/`);
    const asked = [...this.captures].filter(([path]) => inputs.some((input) => isInside(path, input)));
    const variants = [...after.values()].map(({ variant }) => variant);
    if (code === 0 && shard.length === 0) {
      for (const [path, variant] of asked) expect(variants, path).toContain(variant);
      // It also means that no suite of the run has left a golden behind.
      const judged = results.cases.map(({ name }) => name);
      for (const [name, { suite }] of after) if (inputs.includes(suite)) expect(judged).toContain(name);
    }
    return { code, failed: didFail, pruned: [...before.keys()].some((name) => !after.has(name)) };
  }

  /** A golden is live while the capture that it was written for stands unchanged where it stood, and its suite lists it. */
  async #expectNothingLost(before, after) {
    for (const [path, content] of Object.entries(USER_FILES)) expect(this.folder.read(path)).toBe(content);
    for (const [path, variant] of this.captures) expect(this.folder.read(path)).toBe(await contentOf(path, variant));
    for (const [name, { variant }] of after) {
      const [path] = [...this.captures].find(([, now]) => now === variant) ?? [];
      if (before.get(name)?.variant !== variant) this.writtenFor.set(`${name} ${variant}`, path);
    }
    const isSame = (a, b) => a.toLowerCase() === b.toLowerCase();
    for (const [name, { variant, suite }] of before) {
      const capture = this.writtenFor.get(`${name} ${variant}`);
      const isListed = !suite || this.suites.get(suite).some((each) => isSame(each.name, name));
      const isLive = isListed && [...this.captures].some(([path, now]) => now === variant && isSame(path, capture));
      if (isLive) expect(after.get(name)?.variant, `the golden ${name}`).toBe(variant);
    }
  }

  #writeSuite(suite, cases) {
    this.suites.set(suite, cases);
    this.folder.write(suite, { cases });
  }

  #hasTwin(place) {
    return [...this.captures.keys()].some((path) => path !== place && path.toLowerCase() === place.toLowerCase());
  }

  /** By name. Each is whole: all its three files, and nothing half written beside them. */
  #goldens() {
    const files = this.folder.list('gold').filter((path) => !(`gold/${path}` in USER_FILES));
    const names = files.flatMap((path) => /(.*)\.frame\.json$/.exec(path)?.[1] ?? []);
    expect(files.toSorted()).toEqual(
      names.flatMap((name) => ['frame.json', 'owner.json', 'render.png'].map((end) => `${name}.${end}`)).sort(),
    );
    expect(new Set(names.map((name) => name.toLowerCase())).size).toBe(names.length);
    return new Map(
      names.map((name) => {
        const [x] = JSON.parse(this.folder.read(`gold/${name}.frame.json`)).camera.eye;
        const { suite } = JSON.parse(this.folder.read(`gold/${name}.owner.json`));
        return [name, { variant: Math.round(4 * (x - FIRST_X)), suite: suite?.replace(/^(\.\.\/)+/, '') }];
      }),
    );
  }
}

const FIRST_X = new Float32Array(Uint32Array.from(tinyCapture().selector0_words).buffer)[3];

test("in any history no live golden, saved frame or file of the user's is lost, and a changed capture never passes", async () => {
  const seen = new Set();
  const play = async (start, steps) => {
    const history = new History();
    for (const each of start) await history.write({ place: each });
    for (const each of steps) {
      const { code, ...events } = (await history[each.act](each)) ?? {};
      for (const event of [code, ...Object.keys(events).filter((name) => events[name])]) seen.add(event);
    }
  };
  const histories = fc.asyncProperty(
    fc.subarray(PLACES, { minLength: 3 }),
    fc.array(step, { minLength: 8, maxLength: 16 }),
    play,
  );
  await fc.assert(histories, { numRuns: Math.ceil(0.25 * fc.readConfigureGlobal().numRuns) });
  expect([...seen]).toEqual(expect.arrayContaining([0, 1, 2, 'failed', 'pruned', 'saved', 'dropped', 'raced']));
});
