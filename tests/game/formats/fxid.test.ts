import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../../src/core/limits.ts';
import { type EffectCommandInput, writeFxid } from '../../../src/demo/writers/fxid.ts';
import { writeSwav } from '../../../src/demo/writers/small-formats.ts';
import { parseEffect } from '../../../src/game/formats/fxid.ts';
import { parseWaveSeconds } from '../../../src/game/formats/wave.ts';
import { dword, few, name, real, record, vector } from './arbitraries.ts';
import { ascii, expectRefusal, FILE, f32, hex, joined, patched, u32, u32At } from './bytes.ts';

const parse = (bytes: Uint8Array) => parseEffect(bytes, FILE);
const write = (...commands: EffectCommandInput[]) => writeFxid({ commands });
const [HEADER, BODY] = [60, 64];
const material = 'fire_smoke';

/** A command in whose body every word, read as a float, is its own offset. */
function numbered(opcode: number, bodyBytes: number) {
  const body = f32(...Array.from({ length: bodyBytes / 4 }, (_, i) => 4 * i));
  return parse(joined(patched(write(), 0, u32(1)), u32(opcode), body)).commands[0];
}
const vec = (at: number) => [at, at + 4, at + 8];
const span = (at: number) => ({ from: at, to: at + 4 });
const curve = (at: number) => ({ ...span(at), exponent: at + 8 });
const vecSpan = (at: number) => ({ from: vec(at), to: vec(at + 12) });
const channel = (at: number) => ({ ...vecSpan(at), jitter: vec(at + 24), exponent: vec(at + 36) });
const asInteger = (offset: number) => u32At(f32(offset), 0);

describe('the layout', () => {
  test.each<[EffectCommandInput, number, number, number | null, string]>([
    [{ kind: 'light' }, 1, 224, null, 'light'],
    [{ kind: 'sound', sound: material }, 2, 148, 80, 'sound'],
    [{ kind: 'sprite', material }, 3, 200, 132, 'sprite'],
    [{ kind: 'glow', material }, 4, 204, 132, 'sprite'],
    [{ kind: 'trail', material }, 5, 112, 44, 'skipped'],
    [{ kind: 'empty' }, 6, 4, null, 'skipped'],
    [{ kind: 'burst', material }, 7, 208, 140, 'burst'],
    [{ kind: 'stream', material }, 8, 248, 180, 'stream'],
    [{ kind: 'hemisphere', material }, 9, 208, 132, 'sprite'],
    [{ kind: 'debris', material }, 10, 208, 140, 'skipped'],
  ])('%j is opcode %i, of %i bytes, with its reference at %s', (command, opcode, size, reference, op) => {
    const bytes = write(command);
    const nameAt = Buffer.from(bytes).indexOf(material);
    expect([u32At(bytes, HEADER), bytes.length - HEADER, nameAt < 0 ? null : nameAt - BODY - 32]).toEqual([
      opcode,
      size,
      reference,
    ]);
    const [read] = parse(bytes).commands;
    expect(read).toMatchObject(reference && op !== 'skipped' ? { op, reference: { entry: material } } : { op });
  });

  test('the header', () => {
    const header = joined(u32(0, 2), f32(8, 12), u32(0xd20, 20), f32(...vec(24), ...vec(36), ...vec(48)));
    expect(parse(header)).toEqual({
      timeMode: 2,
      switchId: 20,
      durationSeconds: 8,
      phaseJitter: 12,
      flags: 0xd20,
      shake: vec(24),
      scale: vec(48),
      commands: [],
    });
  });

  test('a light', () => {
    expect(numbered(1, 220)).toMatchObject({
      window: span(4),
      position: vecSpan(12),
      direction: vecSpan(36),
      color: { from: [...vec(60), 72], to: [...vec(76), 88] },
      colorJitter: [...vec(92), 104],
      range: span(108),
      rangeJitter: 116,
      attenuation: vec(120),
    });
  });

  test('a sound', () => {
    const fields = { window: span(4), position: vecSpan(12), distance: span(60), frequencyRatio: span(68) };
    expect(numbered(2, 144)).toMatchObject({ ...fields, directSoundMode: asInteger(76) });
  });

  test('a sprite, a glow and a hemisphere', () => {
    const sprite = {
      materialPhase: curve(4),
      opacity: curve(16),
      window: span(28),
      position: { ...vecSpan(36), exponent: vec(60) },
      axis: vecSpan(72),
      size: { ...vecSpan(96), exponent: vec(120) },
      reach: null,
      hemisphere: null,
    };
    expect(numbered(3, 196)).toMatchObject(sprite);
    expect(numbered(4, 200)).toMatchObject({ ...sprite, reach: 196 });
    expect(numbered(9, 204)).toMatchObject({ ...sprite, hemisphere: { shape: asInteger(196), texturePerFacet: true } });
  });

  test('a burst', () => {
    expect(numbered(7, 204)).toMatchObject({
      streaks: false,
      opacity: curve(4),
      window: span(16),
      life: 24,
      materialRate: 28,
      groups: asInteger(32),
      copies: asInteger(36),
      position: channel(40),
      size: channel(88),
      gravity: 136,
    });
  });

  test('a stream', () => {
    expect(numbered(8, 244)).toMatchObject({
      opacity: curve(0),
      window: span(12),
      intervalSeconds: span(20),
      materialExponent: 28,
      ringSize: asInteger(32),
      emitterOffset: channel(36),
      position: channel(84),
      size: channel(132),
    });
  });

  test('any series of commands that is written is read back', () => {
    const ramp = record({ from: vector, to: vector });
    const kind = fc.constantFrom(...(['sound', 'sprite', 'glow', 'hemisphere', 'burst', 'stream'] as const));
    const command = record({
      kind,
      material: name(32),
      window: fc.tuple(real, real),
      position: ramp,
      overlay: fc.boolean(),
    });
    fc.assert(
      fc.property(few(command), dword, vector, (commands, flags, scale) => {
        const inputs = commands.map((given) => ({ ...given, sound: given.material }));
        expect(parse(writeFxid({ commands: inputs, flags, scale }))).toMatchObject({
          flags,
          scale,
          commands: commands.map(({ material, position, window: [from, to] }) => ({
            position,
            window: { from, to },
            reference: { entry: material },
          })),
        });
      }),
    );
  });
});

describe('oddities of shipped effects', () => {
  const SPRITE = write({ kind: 'sprite', material });

  test('bit 8 and the bits above it neither hide nor change a command', () => {
    expect(parse(patched(SPRITE, HEADER, u32(0xabcd0103))).commands).toMatchObject([{ op: 'sprite' }]);
  });

  test('garbage after a name’s NUL, and NaN and denormals in unused words, are ignored', () => {
    const light = write({ kind: 'light' });
    expect(parse(patched(light, BODY + 132, u32(0x7fc00000, 1, 0xffffffff)))).toEqual(parse(light));
    expect(parse(patched(SPRITE, BODY + 132 + 32 + 11, ascii('junk')))).toEqual(parse(SPRITE));
  });

  test('no value is judged: not a duration of 0, a reversed window, nor an exponent of 0 or −1', () => {
    const commands = [
      { kind: 'sprite', material, window: [3, -1], opacity: [0, 1, 0], materialPhase: [-1, 11, -1] },
    ] as const;
    expect(parse(writeFxid({ duration: 0, commands }))).toMatchObject({
      durationSeconds: 0,
      commands: [{ window: { from: 3, to: -1 }, opacity: { exponent: 0 }, materialPhase: { from: -1, exponent: -1 } }],
    });
  });
});

describe('refusals', () => {
  const EMPTY = write({ kind: 'empty' });
  test.each<[string, Uint8Array, RegExp]>([
    ['opcode 0', patched(EMPTY, HEADER, u32(0)), /offset 60: opcode 0 has no known length/],
    ['opcode 11', patched(EMPTY, HEADER, u32(11)), /opcode 11/],
    ['a truncated body', write({ kind: 'light' }).subarray(0, -1), /offset 64: expected 220 more bytes/],
    ['bytes after the last command', joined(EMPTY, hex('00')), /offset 64: 1 bytes follow/],
    ['2³¹ commands', patched(EMPTY, 0, u32(2 ** 31)), /2147483648 commands cannot fit/],
    [
      'more commands than the limit',
      write(...Array(LIMITS.effectCommands + 1).fill({ kind: 'empty' })),
      /the limit is/,
    ],
  ])('%s', (_, bytes, cause) => expectRefusal(() => parse(bytes), cause));
});

describe('the sounds that effects play', () => {
  const seconds = (bytes: Uint8Array) => parseWaveSeconds(bytes, FILE);
  const WAVE = writeSwav(new Float32Array(1000), 4000);

  test('a sound lasts as long as its samples at their rate', () => expect(seconds(WAVE)).toBe(0.25));

  test('other chunks are passed over, with their padding', () => {
    expect(seconds(joined(WAVE.subarray(0, 36), ascii('LIST'), u32(3), ascii('abc\0'), WAVE.subarray(36)))).toBe(0.25);
  });

  test('a sound that is cut short lasts as long as what is there', () =>
    expect(seconds(WAVE.subarray(0, -1000))).toBe(0.125));

  test.each<[string, Uint8Array, RegExp]>([
    ['another container', patched(WAVE, 0, ascii('OggS')), /expected the bytes "RIFF"/],
    ['samples with no format', patched(WAVE, 12, ascii('junk')), /before any data rate/],
    ['a file with no samples', WAVE.subarray(0, 36), /only 0 are left/],
  ])('%s is refused', (_, bytes, cause) => expectRefusal(() => seconds(bytes), cause));
});
