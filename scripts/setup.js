// Makes a fresh clone ready to run: dependencies, the build, and an adapter. It is JavaScript because it runs first.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const NO_ADAPTER = 3;

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const MESA_PACKAGES = JSON.parse(readFileSync('src/gpu/mesa-packages.json', 'utf8'));

function run(command, ...args) {
  const { status } = spawnSync(command, args, { stdio: ['inherit', process.stderr, 'inherit'] });
  if (status === 0) return;
  console.error(`Set-up stopped: "${[command, ...args].join(' ')}" failed.`);
  process.exit(status ?? 1);
}

function npm(...args) {
  run(process.execPath, process.env.npm_execpath, ...args);
}

function doctor() {
  return spawnSync(process.execPath, ['bin/fparkan-render.js', 'doctor'], { encoding: 'utf8' });
}

function usesApt() {
  return (
    existsSync('/etc/os-release') && /^ID(_LIKE)?=.*(debian|ubuntu)/m.test(readFileSync('/etc/os-release', 'utf8'))
  );
}

const installedMs = statSync('node_modules/.package-lock.json', { throwIfNoEntry: false })?.mtimeMs ?? 0;
// Installing also builds.
if (installedMs < statSync('package-lock.json').mtimeMs) npm('ci', '--include=dev');
else npm('run', '--silent', 'build');

let diagnosis = doctor();
if (diagnosis.status === NO_ADAPTER && usesApt()) {
  console.error(`No graphics adapter was found. Installing Mesa's software renderer: ${MESA_PACKAGES.join(' ')}`);
  const apt = [...(process.getuid() === 0 ? [] : ['sudo']), 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get'];
  run(...apt, 'update');
  run(...apt, 'install', '--yes', '--no-install-recommends', ...MESA_PACKAGES);
  diagnosis = doctor();
}
if (diagnosis.status !== 0) {
  console.error(diagnosis.stdout + diagnosis.stderr);
  process.exit(diagnosis.status ?? 1);
}
