import { cpSync } from 'node:fs';
import { join, parse } from 'node:path';
import { expect, test } from 'vitest';
import { copyOfInstall, readJson } from '../support/cli.ts';
import { project, run } from '../support/in-process.ts';

const GAME = 'Program Files/Parkan';

function windows() {
  const folder = project();
  const game = folder.at(GAME);
  const store = join('Local', 'VirtualStore', game.slice(parse(game).root.length));
  const env = { LOCALAPPDATA: folder.at('Local') };
  const command = (...args) =>
    run(['--root', game, '--size', '8x8', '--no-image', '--json', ...args], { cwd: folder.cwd, env });
  const dumpOf = ({ stdout }) => readJson(folder.at(JSON.parse(stdout).frames[0].files.dump));
  return { ...folder, store, command, dumpOf };
}

test("the settings are those in VirtualStore, and not the install's stale ones", async () => {
  const folder = windows();
  copyOfInstall(folder.at(GAME));
  folder.write(`${GAME}/Iron_3D.ini`, '[CS]\r\nBITDEPTH=32\r\n');
  folder.write(`${folder.store}/iron_3d.INI`, '[CS]\r\nBITDEPTH=16\r\n');
  const outcome = await folder.command('--mission', '1');
  expect([folder.dumpOf(outcome).rules['bit-depth'], outcome.stderr]).toEqual([
    '16',
    expect.stringContaining('Iron_3D.ini is read from VirtualStore'),
  ]);
});

test('a save in the game folder is the one in VirtualStore', async () => {
  const folder = windows();
  await run(['demo', folder.at(GAME)]);
  cpSync(folder.at(`${GAME}/SAVE`), folder.at(`${folder.store}/SAVE`), { recursive: true });
  folder.write(`${GAME}/SAVE/slot1.sav`, 'stale');
  const outcome = await folder.command('--save', `${GAME}/SAVE/slot1.sav`);
  expect([outcome.code, outcome.stderr]).toEqual([0, expect.stringContaining('slot1.sav is read from VirtualStore')]);
  expect(folder.dumpOf(outcome).environment.savedGame).toBeDefined();
});
