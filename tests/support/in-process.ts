import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { format } from 'node:util';
import { afterAll, vi } from 'vitest';
import { runInProcess } from '../../scripts/in-process.ts';
import { runCommandLine } from '../../src/cli/program.ts';
import { filesIn } from '../../src/core/folders.ts';
import { closeRenderers } from '../../src/gpu/drawing.ts';
import { cli, INSTALL, installCapture, readJson, scratch } from './cli.ts';

afterAll(closeRenderers);

/** As `cli`. Missions are cached by their folder, so a test that changes a game copies it first. */
export async function run(args, { cwd = scratch(), env = {} } = {}) {
  if (process.env.FPARKAN_TEST_BIN) return cli(args, { cwd, env });
  runInProcess();
  const text = { stdout: '', stderr: '' };
  const add =
    (name) =>
    (...parts) => {
      text[name] += `${format(...parts).replace(/\n$/, '')}\n`;
      return true;
    };
  const spies = [
    vi.spyOn(console, 'log').mockImplementation(add('stdout')),
    vi.spyOn(console, 'error').mockImplementation(add('stderr')),
    vi.spyOn(process.stderr, 'write').mockImplementation(add('stderr')),
  ];
  for (const [name, value] of Object.entries({ FPARKAN_ROOT: '', ...env })) vi.stubEnv(name, value);
  const before = process.cwd();
  process.chdir(cwd);
  try {
    await runCommandLine(args);
    return { code: process.exitCode ?? 0, cwd, ...text };
  } finally {
    process.chdir(before);
    process.exitCode = undefined;
    vi.unstubAllEnvs();
    for (const spy of spies) spy.mockRestore();
  }
}

const SEEN_FROM = readJson(installCapture('1-textures.json'));

/** A 16×12 capture of the sample install. Each `variant` stands elsewhere, and so has other draws. */
export function tinyCapture(variant = 0, fields = {}) {
  const words = Uint32Array.from(SEEN_FROM.selector0_words);
  new Float32Array(words.buffer)[3] += variant / 4;
  return { ...SEEN_FROM, selector0_words: [...words], viewport: [0, 0, 16, 12], ...fields };
}

/** A new folder with these files, and commands that run in it on the sample install. */
export function project(files = {}) {
  runInProcess();
  const cwd = scratch();
  const at = (path) => join(cwd, path);
  const write = (path, content) => {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(
      at(path),
      typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
  };
  for (const [path, content] of Object.entries(files)) write(path, content);
  const command = (...args) => run(args, { cwd, env: { FPARKAN_ROOT: INSTALL } });
  /** With the status of each case by its name. */
  const batch = async (...args) => {
    const outcome = await command(...args, '--json');
    const results = JSON.parse(outcome.stdout);
    const statuses = Object.fromEntries((results.cases ?? []).map(({ name, status }) => [name, status]));
    return { ...outcome, results, statuses };
  };
  return {
    cwd,
    at,
    write,
    command,
    batch,
    check: (...args) => batch('check', ...args, '--golden', 'gold'),
    list: (folder) => filesIn(at(folder), { withHidden: true }),
    read: (path) => readFileSync(at(path), 'latin1'),
    /** Every file below a folder, with its content. */
    snapshot: (folder) =>
      Object.fromEntries(
        filesIn(at(folder), { withHidden: true }).map((path) => [path, readFileSync(join(at(folder), path), 'latin1')]),
      ),
  };
}
