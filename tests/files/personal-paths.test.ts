import { mkdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { INSTALL } from '../support/cli.ts';
import { project, run, tinyCapture } from '../support/in-process.ts';

const HOME = 'users/Ada (home)';

function machine(repository) {
  const shots = { 'a.json': tinyCapture(), 'b.json': tinyCapture(1), 'notes.json': { by: 'me' } };
  const folder = project(
    Object.fromEntries(Object.entries(shots).map(([name, file]) => [`${HOME}/shots/${name}`, file])),
  );
  mkdirSync(folder.at(repository), { recursive: true });
  const env = { HOME: folder.at(HOME), USERPROFILE: folder.at(HOME), FPARKAN_ROOT: INSTALL };
  const command = (...args) => run(args, { cwd: folder.at(repository), env });
  const check = (...flags) =>
    command('check', folder.at(`${HOME}/shots`), '--golden', folder.at(`${repository}/gold`), ...flags);
  return { ...folder, command, check };
}

test.each([
  ['work/repository', '~/shots/a.json', '~/shots/broken.json'],
  ['users/shared', '~/shots/a.json', '~/shots/broken.json'],
  [`${HOME}/repository`, '../../shots/a.json', '../shots/broken.json'],
])('no file that a run writes in %s names the home folder', async (repository, capture, broken) => {
  const folder = machine(repository);
  await folder.check('--update', '--no-html');
  rmSync(folder.at(`${HOME}/shots/b.json`));
  rmSync(folder.at(`${repository}/gold/a.render.png`));
  folder.write(`${HOME}/shots/broken.json`, '{');
  const { code } = await folder.check('--junit', 'junit.xml', '--markdown', 'summary.md');
  await folder.command('inspect', folder.at(`${HOME}/shots/a.json`), '--html');

  const files = folder.snapshot(repository);
  expect([code, Object.keys(files).filter((path) => files[path].includes('Ada '))]).toEqual([2, []]);
  expect(JSON.parse(files['gold/a.owner.json']).capture).toBe(capture);
  expect(files['junit.xml'].replaceAll('\\', '/')).toContain(`"${broken}: not valid JSON`);
});

test('a golden still knows a capture in the home folder, and is pruned with it', async () => {
  const folder = machine('work/repository');
  await folder.check('--update', '--no-html');
  rmSync(folder.at(`${HOME}/shots/b.json`));
  const { code } = await folder.check('--update', '--prune', '--no-html');
  expect([code, folder.list('work/repository/gold')]).toEqual([0, ['a.frame.json', 'a.owner.json', 'a.render.png']]);
});
