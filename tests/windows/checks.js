// What can only go wrong on Windows. A bare Node runs this: there after `npm run build`, or elsewhere under Wine through
// `npm run test:windows`.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import {
  closeSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

assert.equal(process.platform, 'win32');

const PACKAGE = fileURLToPath(new URL('../..', import.meta.url));
const BIN = join(PACKAGE, 'bin', 'fparkan-render.js');
const INSTALL = join(PACKAGE, 'tests', 'fixtures', 'install');
/** libuv's flag for a file that no other program may open, rename or delete meanwhile. */
const EXCLUSIVE = 0x10000000;

const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
const CAPTURE = { ...readJson(INSTALL, '..', 'install-captures', '1-textures.json'), viewport: [0, 0, 16, 12] };
const scratch = mkdtempSync(join(tmpdir(), 'fparkan-'));
after(() => rmSync(scratch, { recursive: true, force: true }));

function project(files = { 'shots/Dusk.json': CAPTURE, 'shots/noon.json': CAPTURE }) {
  const cwd = mkdtempSync(join(scratch, 'проект '));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), JSON.stringify(content));
  }
  const run = (args, { bin = BIN, ...options } = {}) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, [bin, ...args], {
      cwd,
      encoding: 'utf8',
      ...options,
    });
    return { status, text: stdout + stderr };
  };
  return {
    cwd,
    run,
    check: (...args) => run(['check', ...args, '--root', INSTALL, '--golden', 'gold']),
    goldens: () =>
      Object.fromEntries(
        readdirSync(join(cwd, 'gold')).map((name) => [name, readFileSync(join(cwd, 'gold', name), 'latin1')]),
      ),
  };
}

function assertExit({ status, text }, code, pattern = /^/) {
  assert.equal(status, code, text);
  assert.match(text, pattern);
}

test('every built-in capture gives its pinned hashes', () => {
  const { cwd, run } = project({});
  assertExit(run([join(PACKAGE, 'captures'), '--demo', '--whole-reflection']), 0);
  const pinned = readJson(PACKAGE, 'golden', 'capture-hashes.json');
  const drawn = Object.keys(pinned).map((name) => [
    name,
    readJson(cwd, 'out', name.replace('.json', '.frame.json')).targets,
  ]);
  assert.deepEqual(Object.fromEntries(drawn), pinned);
});

test("the project's goldens, which Linux wrote, pass to the byte", () => {
  const golden = join(PACKAGE, 'golden');
  assertExit(
    project({}).run(['check', join(golden, 'suite.json'), '--golden', golden, '--strict', '--always-draw']),
    0,
  );
});

test('doctor falls back to Vulkan where it must, and its test frame has the pinned hash', () => {
  assertExit(project({}).run(['doctor']), 0, /^ok /m);
});

test('while its dump is open in another program, a golden stays wholly old', () => {
  const { cwd, check, goldens } = project();
  check('shots', '--update');
  const before = goldens();
  const held = openSync(join(cwd, 'gold', 'noon.frame.json'), 'r');
  const outcome = check('shots/noon.json', '--update', '--atmosphere-seconds', '500');
  closeSync(held);
  assertExit(outcome, 2, /open in another program/);
  assert.deepEqual(goldens(), before);

  const locked = openSync(join(cwd, 'gold', 'noon.frame.json'), EXCLUSIVE);
  assertExit(check('shots/noon.json', '--update', '--atmosphere-seconds', '500'), 2, /noon.frame.json: cannot be read/);
  closeSync(locked);
  assert.deepEqual(goldens(), before);
});

test('another letter case, typed or on disk, finds the same goldens and prunes none', () => {
  const { cwd, check, goldens } = project();
  check('shots', '--update');
  const before = goldens();
  assert.equal(JSON.parse(before['Dusk.owner.json']).capture, '../shots/Dusk.json');
  assertExit(check('SHOTS\\DUSK.JSON', '--update', '--prune'), 0, /1 passed/);
  assert.deepEqual(goldens(), before);
  renameSync(join(cwd, 'shots', 'Dusk.json'), join(cwd, 'shots', 'dusk.json'));
  assertExit(check('Shots\\*.json', '--update', '--prune'), 0, /2 passed/);
  assert.deepEqual(Object.keys(goldens()), Object.keys(before));
});

test('a name that Windows cannot hold is refused, and the longest that it can works', () => {
  const suite = (name) => ({ cases: [{ capture: 'a.json', name }] });
  const { check } = project({ 'a.json': CAPTURE, 'bad.json': suite('NUL'), 'long.json': suite('n'.repeat(244)) });
  assertExit(check('bad.json', '--update'), 2, /Windows takes it for a device/);
  assertExit(check('long.json', '--update'), 0);
  assertExit(check('long.json'), 0, /1 passed/);
});

test('a quoted path that ends in a backslash works, or the message names the quote', () => {
  const { run } = project({});
  const typed = (line) => run([line], { bin: `"${BIN}"`, argv0: 'node', windowsVerbatimArguments: true });
  assertExit(typed(`--list-missions --root "${INSTALL}\\"`), 0, /Autodemo/);
  assertExit(typed(`--root "${INSTALL}\\" --list-missions`), 2, /stray quote/);
});

test('the root of a drive is a place to write, and a golden on another drive holds no absolute path', () => {
  const drive = process.env.FPARKAN_EMPTY_DRIVE;
  assert.ok(drive, 'set FPARKAN_EMPTY_DRIVE to the root of an empty drive, such as one that `subst` makes');
  const { run } = project();
  assertExit(run(['shots/noon.json', '--root', INSTALL, '--no-image', '--out', drive]), 0);
  assertExit(run(['check', 'shots', '--root', INSTALL, '--golden', join(drive, 'gold'), '--update']), 0);
  assert.deepEqual(readdirSync(drive), ['gold', 'noon.frame.json']);
  for (const name of readdirSync(join(drive, 'gold')).filter((each) => each.endsWith('.owner.json'))) {
    assert.match(readJson(drive, 'gold', name).capture, /^(\.\.|~)\//);
  }
});

test('the package draws from a folder, and with a TEMP, whose name is outside the ANSI code page', () => {
  const { cwd, run } = project();
  const copy = join(cwd, '地形 пакет');
  const options = { recursive: true, filter: (path) => !/linux-|darwin-|arm64/.test(path) };
  for (const part of ['package.json', 'bin', 'dist', 'shaders', 'node_modules/webgpu', 'node_modules/@napi-rs/image'])
    cpSync(join(PACKAGE, part), join(copy, part), options);
  const codec = '@napi-rs/image-win32-x64-msvc';
  cpSync(dirname(createRequire(import.meta.url).resolve(codec)), join(copy, 'node_modules', codec), options);
  const bin = join(copy, 'bin', 'fparkan-render.js');
  assertExit(run(['shots/noon.json', '--root', INSTALL], { bin }), 0);
  const temp = join(cwd, '一時');
  mkdirSync(temp);
  assertExit(run(['shots/noon.json', '--root', INSTALL], { bin, env: { ...process.env, TEMP: temp, TMP: temp } }), 0);
});

test('no worker outlives a command that is killed', async () => {
  const { cwd } = project({});
  const args = ['--root', INSTALL, '--size', '8x8', '--preview-roots', '1', '--frames', '100000', '--no-image'];
  const child = spawn(process.execPath, [BIN, ...args], { cwd, stdio: 'ignore' });
  while (!existsSync(join(cwd, 'out', 'autodemo.00.000002.frame.json')) && child.exitCode === null)
    await setTimeout(100);
  child.kill();
  const countAfterAWhile = () => setTimeout(3000).then(() => readdirSync(join(cwd, 'out')).length);
  assert.equal(await countAfterAWhile(), await countAfterAWhile());
});
