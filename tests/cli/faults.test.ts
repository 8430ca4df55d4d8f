/** Faults of the system around the program, each caused for real in a process of its own. */
import { spawn, spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test, vi } from 'vitest';
import { BIN, cli, INSTALL, isRunning } from '../support/cli.ts';
import { project, tinyCapture } from '../support/in-process.ts';

const onLinux = test.runIf(process.platform === 'linux');
const UPDATE = [
  'check',
  'a.json',
  '--root',
  INSTALL,
  '--golden',
  'gold',
  '--update',
  '--no-html',
  '--atmosphere-seconds',
  '500',
];

async function withGolden() {
  const folder = project({ 'a.json': tinyCapture() });
  await folder.check('a.json', '--update');
  return folder;
}

/** Runs `code` in the program and in its workers, before either starts. */
function preloading(folder, code) {
  folder.write(
    'preload.mjs',
    `import fs from 'node:fs'; import { syncBuiltinESMExports } from 'node:module'; ${code}; syncBuiltinESMExports();`,
  );
  return { cwd: folder.cwd, env: { NODE_OPTIONS: `--import ${pathToFileURL(folder.at('preload.mjs'))}` } };
}

onLinux.each([
  ['check --update', UPDATE],
  ['render', ['--root', INSTALL, '--legacy-camera-capture', 'a.json', '--out', 'gold', '--atmosphere-seconds', '500']],
])('a short write in %s is an error, and leaves the old files whole', async (_, args) => {
  const folder = await withGolden();
  const before = folder.snapshot('gold');
  const script = 'trap "" XFSZ; ulimit -f 8; exec "$@"';
  const { status, stdout, stderr } = spawnSync('bash', ['-c', script, '-', process.execPath, BIN, ...args], {
    cwd: folder.cwd,
    encoding: 'utf8',
  });
  expect([status, stdout + stderr, folder.snapshot('gold')]).toEqual([
    2,
    expect.stringMatching(/cannot write .*a.frame.json: file too large/),
    before,
  ]);
});

test.each([
  [2, 0],
  [Infinity, 2],
])(
  'with the dump held open for %d tries, as Windows refuses a rename, a golden is all new or all old',
  async (tries, exitCode) => {
    const folder = await withGolden();
    const before = folder.snapshot('gold');
    const held = `const { renameSync } = fs; let left = ${tries};
    fs.renameSync = (from, to) => {
      if (to.endsWith('a.frame.json') && left-- > 0) throw Object.assign(new Error('held'), { code: 'EPERM', syscall: 'rename' });
      renameSync(from, to);
    }`;
    const { code } = await cli(UPDATE, preloading(folder, held));
    const after = folder.snapshot('gold');
    const changed = Object.keys(after).filter((path) => after[path] !== before[path]);
    expect([code, changed]).toEqual([exitCode, exitCode === 0 ? ['a.frame.json', 'a.render.png'] : []]);
  },
);

test('the next update clears what a forced kill left among the goldens, though it writes none', async () => {
  const folder = await withGolden();
  const before = folder.snapshot('gold');
  await cli(
    UPDATE,
    preloading(folder, "fs.renameSync = process.send ? () => process.kill(process.pid, 'SIGKILL') : fs.renameSync"),
  );
  expect(folder.list('gold').length).toBeGreaterThan(3);
  expect([(await folder.check('a.json', '--update')).code, folder.snapshot('gold')]).toEqual([0, before]);
});

test('on a share that refuses to set modes, a second render replaces the first', async () => {
  const folder = project({ 'a.json': tinyCapture() });
  await folder.command('a.json');
  const before = folder.snapshot('out');
  // Copying a file sets its mode too.
  const share = `fs.chmodSync = fs.copyFileSync = () => {
    throw Object.assign(new Error('no modes'), { code: 'EPERM', syscall: 'chmod' });
  }`;
  const { code } = await cli(['a.json', '--root', INSTALL, '--atmosphere-seconds', '500'], preloading(folder, share));
  const after = folder.snapshot('out');
  expect([code, Object.keys(after).filter((path) => after[path] !== before[path])]).toEqual([0, Object.keys(before)]);
});

test('a bug exits with 4, and gives its stack and where to report it', async () => {
  const folder = project({ 'a.json': tinyCapture() });
  const bug = preloading(folder, 'Math.fround = (x) => process.send ? x.no.such : x');
  const { code, stderr } = await cli(['--root', INSTALL, '--legacy-camera-capture', 'a.json', '--no-image'], bug);
  expect([code, stderr]).toEqual([
    4,
    expect.stringMatching(/a bug in fparkan-render.*issue tracker.*\nTypeError.*\n +at /),
  ]);
});

onLinux('a folder that cannot be read is named with the cause', async () => {
  const folder = project({ 'a/x.png': '', 'a/closed/y.png': '', 'b/x.png': '' });
  chmodSync(folder.cwd, 0o777);
  chmodSync(folder.at('a/closed'), 0);
  // Nothing is closed to root, so it first gives up that right.
  const asUser = process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : [];
  const [command, ...args] = [...asUser, process.execPath, BIN, 'diff', 'a', 'b'];
  const { status, stderr } = spawnSync(command, args, { cwd: folder.cwd, encoding: 'utf8' });
  chmodSync(folder.at('a/closed'), 0o755);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/a\/closed\/?: cannot be read: permission denied/)]);
});

onLinux.each(['SIGINT', 'SIGTERM', 'SIGKILL'])('%s during a long sequence ends its worker too', async (signal) => {
  const folder = project();
  const args = ['--root', INSTALL, '--size', '8x8', '--preview-roots', '1', '--frames', '100000', '--no-image'];
  const child = spawn(process.execPath, [BIN, ...args], { cwd: folder.cwd, stdio: 'ignore' });
  await vi.waitUntil(() => existsSync(folder.at('out/autodemo.00.000002.frame.json')), 60_000);
  const worker = Number(readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8'));
  const ended = new Promise((resolve) => child.on('exit', (_, cause) => resolve(cause)));
  child.kill(signal);
  const isAtWork = () => isRunning(worker) && !/\) Z /.test(readFileSync(`/proc/${worker}/stat`, 'utf8'));
  try {
    expect(await ended).toBe(signal);
    await vi.waitUntil(() => !isAtWork(), 10_000);
    expect(folder.list('out').filter((name) => !name.endsWith('.frame.json'))).toEqual([]);
  } finally {
    if (isRunning(worker)) process.kill(worker, 'SIGKILL');
  }
});

onLinux.each([
  ['a full device', 'exec "$@" > /dev/full'],
  ['a file that is cut short', 'trap "" XFSZ; ulimit -f 1; exec "$@" > rules.txt'],
])('printing to %s is an error', (_, script) => {
  const { status, stderr } = spawnSync('bash', ['-c', script, '-', process.execPath, BIN, '--list-rules'], {
    cwd: project().cwd,
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([2, expect.stringContaining('cannot write to standard output')]);
});
