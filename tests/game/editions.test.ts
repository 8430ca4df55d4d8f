import { expect, test } from 'vitest';
import { buildOf, buildOfFile, editionOf } from '../../src/game/editions.ts';
import { memoryFolder } from '../../src/game/mission/game-folder.ts';

const folderOf = (paths, bytes = new Uint8Array()) => memoryFolder(new Map(paths.map((path) => [path, () => bytes])));

test.each([
  [['IRON_3D_P2.EXE'], 'part 2'],
  [['ui_factory.lib'], 'part 2'],
  [['UI/Ui_Factory.lib', 'MISSIONS/Tutorial.01/data.tma'], 'part 2'],
  [['missions/TUTORIAL.01/data.tma'], '2001 disc'],
  [['MISSIONS/Campaign/CAMPAIGN.00/Mission.01/data.tma'], 'part 1'],
  [['MISSIONS/CAMPAIGN/CAMPAIGN.00/Mission.01/data.tma'], 'part 1'],
])('a folder with %s is %s', (paths, edition) => expect(editionOf(folderOf(paths))).toBe(edition));

test.each([
  ['af87d1b2e728a0be', 'ru', true],
  ['6d3e68f0e15b297f', 'en', true],
  ['20123598f5fd9ee7', 'ru', false],
  ['0000000000000000', 'ru', false],
])('a Terrain.dll whose hash starts %s counts as %s', (hash, name, isStudied) => {
  expect(buildOfFile({ bytes: 1, hash })).toMatchObject({ name, isStudied });
});

test('the build is told by SHA-256, in any letter case, and is ru without the file', () => {
  expect(buildOf(folderOf(['TERRAIN.DLL'], Buffer.from('abc'))).file).toEqual({ bytes: 3, hash: 'ba7816bf8f01cfea' });
  expect(buildOf(folderOf([]))).toMatchObject({ name: 'ru', file: null });
});
