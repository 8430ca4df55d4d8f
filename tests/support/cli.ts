import { spawn } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../src/core/package-root.ts';
import { scratch } from './scratch.ts';

export { scratch };

/** FPARKAN_TEST_BIN names another build, to see that a test fails without its fix. */
export const BIN = process.env.FPARKAN_TEST_BIN ?? packagePath('bin', 'fparkan-render.js');
export const INSTALL = packagePath('tests', 'fixtures', 'install');
export const installCapture = (name) => packagePath('tests', 'fixtures', 'install-captures', name);
export const demoCapture = (name) => packagePath('captures', `${name}.json`);

const nowhere = packagePath('no-such-driver.json');
/** The environment of a machine with no driver. Only Linux lets it take them away. */
export const NO_ADAPTER = {
  VK_DRIVER_FILES: nowhere,
  VK_ICD_FILENAMES: nowhere,
  __EGL_VENDOR_LIBRARY_FILENAMES: nowhere,
};

export function copyOfInstall(target = join(scratch(), 'game')) {
  cpSync(INSTALL, target, { recursive: true });
  return target;
}

export const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

export function writeJson(path, value) {
  writeFileSync(path, JSON.stringify(value));
  return path;
}

/** Spawns the real binary, by default in a new empty folder. */
export function cli(args, { cwd = scratch(), env = {} } = {}) {
  const child = spawn(process.execPath, [BIN, ...args], {
    cwd,
    env: { ...process.env, FPARKAN_ROOT: '', ...env },
  });
  const text = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (chunk) => {
      text[name] += chunk;
    });
  }
  return new Promise((resolve) => child.on('close', (code) => resolve({ code, cwd, ...text })));
}

/** The sample install with the oddities that edited installs have. */
export function wornInstall() {
  const root = copyOfInstall();
  cpSync(wornFile('overlay'), root, { recursive: true });
  for (const name of readFileSync(wornFile('delete.txt'), 'utf8').trim().split(/\s+/)) rmSync(join(root, name));
  return root;
}

/** The sample install with a second mission, which has a hero, a flyer and a briefing. */
export function viewsInstall() {
  const root = copyOfInstall();
  cpSync(viewsFile('overlay'), root, { recursive: true });
  return root;
}

export const viewsFile = (...path) => packagePath('tests', 'fixtures', 'views', ...path);
export const wornFile = (...path) => packagePath('tests', 'fixtures', 'worn', ...path);

/** The probes that a picture does not hold, in words. */
export function missedProbes({ width, pixels }, probes) {
  return probes.flatMap(({ x, y, rgb, tolerance, proves }) => {
    const found = [...pixels.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)];
    return found.every((value, i) => Math.abs(value - rgb[i]) <= tolerance) ? [] : [`${proves}: ${found}, not ${rgb}`];
  });
}

export function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
