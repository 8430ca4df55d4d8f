import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { writeCtl } from '../../../src/demo/writers/ctl.ts';
import { parseControl } from '../../../src/game/formats/ctl.ts';
import { dword, few, name, real, record } from './arbitraries.ts';
import { expectRefusal, FILE, f32, hex, joined, patched, u32 } from './bytes.ts';

const parse = (bytes: Uint8Array) => parseControl(bytes, FILE);
const EMPTY = writeCtl();
const NOTHING = { hullFlags: 0, groundContacts: [], channels: [], devices: [], loadCommands: [] };

test('with no records a file is 212 bytes, 0xFF from offset 128', () => {
  expect(EMPTY).toEqual(joined(new Uint8Array(128), new Uint8Array(84).fill(0xff)));
  expect(parse(EMPTY)).toEqual(NOTHING);
});

test.each([
  ['late', 392],
  ['early', 396],
] as const)('one bare device in the %s layout makes %i bytes', (layout, size) => {
  const bytes = writeCtl({ devices: [{}], layout });
  expect(bytes.length).toBe(size);
  expect(parse(bytes)).toEqual({ ...NOTHING, devices: [expect.objectContaining({ type: 1, channels: [] })] });
});

test.each([
  ['late', joined(u32(7), f32(49, 53, 0.25), u32(4, -1), f32(2, 1), u32(3))],
  ['early', joined(u32(7), f32(-1, -1, 49, 53, 1, 0.25), u32(4, -1), f32(2, 1), u32(3))],
])('a channel of the %s layout gives node, frames, value, points, rate, span and flags', (_, channel) => {
  const bytes = joined(patched(EMPTY.subarray(0, 128), 8, u32(1)), channel, EMPTY.subarray(128));
  expect(parse(bytes).channels).toMatchObject([
    { node: 7, firstFrame: 49, lastFrame: 53, initialValue: 0.25, points: [4, -1], rate: 2, span: 1, flags: 3 },
  ]);
});

test.each([
  ['late', { flags: 0x80000000, state: 5, gain: 2.5, fov: 0.75 }],
  ['early', { flags: 0x04000000, state: 0, gain: 0, fov: 1.3 }],
] as const)('a device of the %s layout gives what has a known place in it', (layout, fields) => {
  const patches = [
    [0x00, u32(4)],
    [0x08, u32(0x80000000)],
    [0x18, u32(-1)],
    [0x24, f32(2.5)],
    [0x2c, f32(0.1, 1000, 0.75)],
  ] as const;
  const bare = writeCtl({ devices: [{ channels: [3, 1] }], layout });
  const bytes = patches.reduce((all, [offset, patch]) => patched(all, 128 + offset, patch), bare);
  expect(parse(bytes).devices).toEqual([{ type: 4, channels: [3, 1], ...fields }]);
});

test('a unit stands on the contacts of its first state that have flag 1', () => {
  const contacts = [u32(7, 1, 0, 0), u32(8, 2, 0, 0), u32(9, 3, 0, 0)];
  const bytes = patched(writeCtl({ stateCount: 2, contactsPerState: 3 }), 128 + 156, joined(...contacts));
  expect(parse(bytes).groundContacts).toEqual([7, 9]);
});

test('only the list of hook 0 runs at load', () => {
  const bytes = writeCtl({ otherLists: [[{ action: 10 }]], onLoad: [{ action: 4 }] });
  const actions = (hooks: Uint8Array) => parse(patched(bytes, 128, hooks)).loadCommands.map(({ action }) => action);
  expect([u32(1, 0), u32(0, 1), u32(-1, 0), u32(2, 0)].map(actions)).toEqual([[4], [10], [], []]);
});

test('motion parameters may be the largest floats', () => {
  expect(parse(patched(EMPTY, 20, f32(3.4028234e38, -3.4028234e38)))).toEqual(NOTHING);
});

test('what is written in either layout is read back, past any states, devices and other lists', () => {
  const command = record({ action: fc.nat(47), flags: dword, args: few(fc.integer(), 4), effect: name(32) });
  const control = record({
    layout: fc.constantFrom('early' as const, 'late' as const),
    stateCount: fc.nat(3),
    contactsPerState: fc.nat(3),
    channels: few(record({ node: fc.integer(), frames: fc.tuple(real, real), value: real, flags: dword })),
    devices: few(record({ channels: few(fc.nat(9)), label: fc.oneof(fc.constant(''), name(12)) })),
    otherLists: few(few(command)),
    onLoad: few(command),
  });
  fc.assert(
    fc.property(control, (input) => {
      expect(parse(writeCtl(input))).toMatchObject({
        channels: input.channels.map(({ frames, value, ...same }) => ({
          ...same,
          firstFrame: frames[0],
          lastFrame: frames[1],
          initialValue: value,
        })),
        loadCommands: input.onLoad.map(({ effect, ...same }) => ({
          ...same,
          reference: { archive: 'effects.rlb', entry: effect },
        })),
      });
    }),
  );
});

describe('refusals', () => {
  test.each<[string, Uint8Array, RegExp]>([
    [
      'a file that ends on neither layout’s last byte',
      joined(EMPTY, hex('00')),
      /offset 212: .*nor does it fit the early/,
    ],
    ['a truncated file', EMPTY.subarray(0, -1), /only 3 are left/],
    ...[0, 8, 12, 16].map((offset): [string, Uint8Array, RegExp] => [
      `a count of 2³¹ at offset ${offset}`,
      patched(EMPTY, offset, u32(2 ** 31)),
      /are left/,
    ]),
  ])('%s', (_, bytes, cause) => expectRefusal(() => parse(bytes), cause));
});

test('the hull flags of the first state stand at offset 132', () => {
  const bytes = patched(writeCtl({ stateCount: 2 }), 132, u32(0x400030));
  expect([parseControl(bytes, FILE).hullFlags, parseControl(writeCtl(), FILE).hullFlags]).toEqual([0x400030, 0]);
});
