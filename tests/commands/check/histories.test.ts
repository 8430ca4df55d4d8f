import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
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
    ...Object.fromEntries(
      ['writeFileSync', 'renameSync', 'copyFileSync', 'unlinkSync'].map((name) => [name, failing(name)]),
    ),
  };
});

const PLACES = ['shots/a', 'shots/A', 'shots/b', 'shots/x/a', 'shots/x/b', 'shots/y/a', 'a'].map(
  (stem) => `${stem}.json`,
);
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
const step = fc.oneof(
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

/** What the user has: each capture's variant, which is its own for as long as it is not edited. */
class History {
  folder = project(USER_FILES);
  captures = new Map();
  /** By a golden's name and variant, where that variant stood when the golden was written. */
  writtenFor = new Map();
  lastVariant = 0;

  write({ place }) {
    if (this.#hasTwin(place)) return;
    this.captures.set(place, ++this.lastVariant);
    this.folder.write(place, tinyCapture(this.lastVariant));
  }

  move({ place, to }) {
    const variant = this.captures.get(place);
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
      name: each.replace('shots/', 's-').replace('.json', ''),
    }));
    this.folder.write(suite, { cases });
  }

  async check({ inputs, mode, shard, failsAt }) {
    const before = this.#goldens();
    disk.callsLeft = failsAt;
    const { code, results } = await this.folder.check(...inputs, ...mode, ...shard, '--preview-roots', '1');
    const didFail = disk.callsLeft < 0;
    disk.callsLeft = Infinity;
    const after = this.#goldens();

    expect(code).toBeLessThanOrEqual(2);
    if (didFail) expect(code).toBe(2);
    if (mode.length === 0) expect(after).toEqual(before);
    for (const [path, content] of Object.entries(USER_FILES)) expect(this.folder.read(path)).toBe(content);
    for (const [path, variant] of this.captures)
      expect(JSON.parse(this.folder.read(path))).toEqual(tinyCapture(variant));

    // A golden is live while the capture that it was written for stands unchanged where it stood.
    for (const [name, { variant }] of after) {
      const [path] = [...this.captures].find(([, now]) => now === variant) ?? [];
      if (before.get(name)?.variant !== variant) this.writtenFor.set(`${name} ${variant}`, path);
    }
    for (const [name, { variant }] of before) {
      const capture = this.writtenFor.get(`${name} ${variant}`);
      const isLive = [...this.captures].some(
        ([path, now]) => now === variant && path.toLowerCase() === capture.toLowerCase(),
      );
      if (isLive) expect(after.get(name)?.variant, `the golden ${name}`).toBe(variant);
    }
    for (const { name, status } of results.cases ?? []) {
      if (status === 'passed')
        expect([...this.captures.values()], `the case ${name}`).toContain(before.get(name)?.variant);
    }
    // Green means that each capture that was asked for has a golden of its present self.
    const isInside = (path, input) => path === input || path.startsWith(`${input}/`);
    const asked = [...this.captures].filter(([path]) => inputs.some((input) => isInside(path, input)));
    const variants = [...after.values()].map(({ variant }) => variant);
    if (code === 0 && shard.length === 0)
      for (const [path, variant] of asked) expect(variants, path).toContain(variant);
    return { code, didFail, pruned: [...before.keys()].some((name) => !after.has(name)) };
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
        return [name, { variant: Math.round(4 * (x - FIRST_X)) }];
      }),
    );
  }
}

const FIRST_X = new Float32Array(Uint32Array.from(tinyCapture().selector0_words).buffer)[3];

test("in any history no live golden and no file of the user's is lost, and a changed capture never passes", async () => {
  const seen = new Set();
  const play = async (start, steps) => {
    const history = new History();
    for (const each of start) history.write({ place: each });
    for (const each of steps) {
      const outcome = await history[each.act](each);
      if (outcome)
        seen
          .add(outcome.code)
          .add(outcome.didFail && 'failed')
          .add(outcome.pruned && 'pruned');
    }
  };
  const histories = fc.asyncProperty(
    fc.subarray(PLACES, { minLength: 3 }),
    fc.array(step, { minLength: 8, maxLength: 16 }),
    play,
  );
  await fc.assert(histories, { numRuns: Math.ceil(0.4 * fc.readConfigureGlobal().numRuns) });
  expect([...seen]).toEqual(expect.arrayContaining([0, 1, 2, 'failed', 'pruned']));
});
