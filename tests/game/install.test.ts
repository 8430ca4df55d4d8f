import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { readInstall } from '../../src/game/install.ts';
import { memoryFolder } from '../../src/game/mission/game-folder.ts';

// No real Terrain.dll is at hand, so a file here is its own hash.
vi.mock('../../src/core/hash.ts', () => ({ hashOf: (bytes) => Buffer.from(bytes).toString() }));

const installOf = (files) =>
  readInstall(
    memoryFolder(new Map(Object.entries(files).map(([path, content]) => [path, () => Buffer.from(content)]))),
  );
const settingsOf = (content) => installOf({ 'IRON_3D.INI': content });

test.each([
  ['af87d1b2e728a0be', { build: 'ru' }, 0],
  ['6d3e68f0e15b297f', { build: 'en' }, 0],
  ['20123598f5fd9ee7', { build: 'ru' }, 1],
  ['not on record', {}, 0],
])('a Terrain.dll with the hash %s gives %j and %i warnings', (hash, rules, warningCount) => {
  const install = installOf({ 'Terrain.dll': hash });
  expect([install.rules, install.warnings.length]).toEqual([rules, warningCount]);
});

test('an install with neither file states nothing', () => {
  expect(installOf({})).toMatchObject({ edition: 'part 1', build: { name: 'ru', file: null }, warnings: [] });
  expect(installOf({}).rules).toEqual({});
});

test.each([
  ['REFLECTIONS=1\nEMBM=1', { water: 'bump' }],
  ['REFLECTIONS=0\nEMBM=1', { water: 'plain' }],
  ['REFLECTIONS=0\nEMBM=0', { water: 'plain' }],
  ['REFLECTIONS=1\nEMBM=0', { water: 'mirror' }],
  ['EMBM=0', { water: 'mirror' }],
  ['REFLECTIONS=-1\nEMBM=2', { water: 'bump' }],
  ['BITDEPTH=16', { 'bit-depth': '16' }],
  ['RENDER_QUALITY=0', { quality: '0' }],
  ['EMBOSS_BUMP=0\nDISPLAY_WIDTH=640\nMAP_ALPHA=x', {}],
])('the settings %j give %j', (lines, rules) => {
  const install = settingsOf(`[CS]\n${lines}\n`);
  expect([install.rules, install.warnings]).toEqual([rules, []]);
});

const CLEAN = '[CS]\nREFLECTIONS=0\nBITDEPTH=16\n';

test.each([
  ['CR LF', CLEAN.replaceAll('\n', '\r\n')],
  ['CR', CLEAN.replaceAll('\n', '\r')],
  ['no last line end', CLEAN.trim()],
  ['the end-of-file mark of DOS', `${CLEAN.trim()}\x1a`],
  ['NULs at its end', `${CLEAN.trim()}\0\0`],
  ['a UTF-8 mark', `\uFEFF${CLEAN}`],
  ['UTF-16 LE', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
  ['UTF-16 BE', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le').swap16()],
  ['Windows-1251 text', Buffer.from(`${CLEAN}PLAYER=\xc8\xe3\xf0\xee\xea`.replace('\n', '\nNAME=\xf0\n'), 'latin1')],
  ['lower case and blanks', ' [ cs ] \n\treflections = 0 \n\nBitDepth\t=\t16'],
  ['comments', '; mine\n[CS] ; video\n;REFLECTIONS=1\n# BITDEPTH=32\nREFLECTIONS=0 ; slow\nBITDEPTH=16 // old card'],
  ['quotes', '[CS]\nREFLECTIONS="0"\nBITDEPTH=016'],
  ['other sections', `BITDEPTH=32\n[MP]\nREFLECTIONS=1\n${CLEAN}[SOUND]\nRENDER_QUALITY=0`],
])('a file with %s reads like a clean one', (_, content) => {
  const { rules, warnings } = settingsOf(content);
  expect([rules, warnings]).toEqual([{ water: 'plain', 'bit-depth': '16' }, []]);
});

test.each([
  ['[CS]\nEMBOSS_BUMP=1', {}, /^IRON_3D.INI: EMBOSS_BUMP is on/],
  ['[CS]\nREFLECTIONS=off', {}, /REFLECTIONS is "off", not a whole number/],
  ['[CS]\nREFLECTIONS=', {}, /REFLECTIONS is ""/],
  ['[CS]\nBITDEPTH=24', {}, /BITDEPTH is "24", not 16 or 32/],
  ['[CS]\nRENDER_QUALITY=1\nRENDER_QUALITY=0', { quality: '1' }, /more than once/],
  ['REFLECTIONS=0', {}, /no \[CS\] section/],
  [Buffer.from(CLEAN, 'utf16le'), {}, /no \[CS\] section/],
])('the doubtful file %j gives %j and a warning', (content, rules, warning) => {
  const install = settingsOf(content);
  expect([install.rules, install.warnings]).toEqual([rules, [expect.stringMatching(warning)]]);
});

test('a file past the limit is refused', () => {
  expect(() => settingsOf(Buffer.alloc(2 ** 20 + 1))).toThrow(/IRON_3D.INI.*settingsBytes/);
});

test('whatever follows a setting cannot change it', () => {
  fc.assert(
    fc.property(
      fc.uint8Array(),
      (rest) => settingsOf(Buffer.concat([Buffer.from(CLEAN), rest])).rules.water === 'plain',
    ),
  );
});
