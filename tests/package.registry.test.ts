import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { packagePath } from '../src/core/package-root.ts';
import { scratch, writeJson } from './support/cli.ts';

const project = scratch();
const node = (args, cwd = project) => execFileSync(process.execPath, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
const npm = (args, cwd) => node([process.env.npm_execpath, ...args], cwd);

beforeAll(() => {
  npm(['pack', '--pack-destination', project], packagePath());
  const [tarball] = readdirSync(project);
  writeJson(join(project, 'package.json'), { private: true, type: 'module' });
  npm(['install', '--prefer-offline', `./${tarball}`]);
});

test('installed from its tarball, the command renders a capture', () => {
  const capture = join('node_modules', 'fparkan-render', 'captures', 'lava.json');
  npm(['exec', '--no', '--', 'fparkan-render', '--legacy-camera-capture', capture, '--out', 'first']);
  expect(readdirSync(join(project, 'first'))).toEqual(['lava.frame.json', 'lava.render.png']);
});

test('the documented library example prints what its comments say, and its types check', () => {
  const [, example] = /```js\r?\n(.*?)```/s.exec(readFileSync(packagePath('docs', 'reference', 'library.md'), 'utf8'));
  writeFileSync(join(project, 'example.js'), example);
  expect(node(['example.js']).trim().split('\n')).toEqual(
    [...example.matchAll(/; \/\/ (\w+)/g)].map((match) => match[1]),
  );

  const types = ['--types', 'node', '--typeRoots', packagePath('node_modules', '@types')];
  const flags = [
    '--noEmit',
    '--allowJs',
    '--checkJs',
    '--lib',
    'es2023',
    '--strict',
    'false',
    '--module',
    'nodenext',
    ...types,
  ];
  expect(node([packagePath('node_modules', 'typescript', 'bin', 'tsc'), ...flags, 'example.js'])).toBe('');
});
