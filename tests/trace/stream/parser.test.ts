import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CallParser } from '../../../src/trace/stream/parser.ts';
import { float, pointer, StreamWriter, struct } from '../../generators/trace-stream.ts';
import { sampleBytes } from '../recordings.ts';

function parse(...pieces) {
  const calls = [];
  const parser = new CallParser('a.trace', (call) => calls.push(call) < 0);
  for (const piece of pieces) parser.push(piece);
  parser.flush();
  return calls;
}

function readBack(value) {
  const writer = new StreamWriter();
  writer.call('f', [value, 77]);
  const [{ args }] = parse(writer.take());
  expect(args[1]).toBe(77);
  return args[0];
}

test.each([
  ['null', [0], null],
  ['false', [1], 0],
  ['true', [2], 1],
  ['a negative number', [3, 0x85, 1], -133],
  ['a number above 32 bits', [4, 0x80, 0x80, 0x80, 0x80, 0x80, 1], 2 ** 35],
  ['the largest number', [4, ...Array(9).fill(0xff), 1], 2 ** 64],
  ['a float', [5, 0, 0, 0xc0, 0x3f], 1.5],
  ['a double', [6, 0, 0, 0, 0, 0, 0, 0xf8, 0xbf], -1.5],
  ['text, which is dropped', [7, 2, 104, 105], null],
  ['a blob', [8, 2, 9, 8], Uint8Array.of(9, 8)],
  ['an enum', [9, 50, 1, 1, 65, 3, 1, 3, 1], -1],
  ['a bitmask', [10, 0, 1, 1, 65, 4, 6], 6],
  ['an array', [11, 2, 4, 1, 0], [1, null]],
  ['a pointer', [13, 0x80, 0xb3, 0xec, 1], 0x3b1980],
  ['the real one of two values', [14, 7, 1, 65, 4, 9], 9],
  ['wide text, which is dropped', [15, 2, 0x9f, 8, 65], null],
])('reads %s', (_, raw, expected) => expect(readBack({ raw })).toEqual(expected));

test('a struct is read by the names of its members', () => {
  const value = readBack(struct('S', { a: 1, ['__proto__']: float(2.5) }));
  expect(['a', '__proto__', 'toString'].map((name) => value.member(name))).toEqual([1, 2.5, undefined]);
});

test('a union of the fork is read by the name of its member, or by its place', () => {
  const text = (name) => [name.length, ...Buffer.from(name)];
  const [outer, empty] = [
    [12, 90, ...text('S'), 3, ...text(''), ...text('a'), ...text('')],
    [12, 91, 0, 0],
  ];
  const value = readBack({ raw: [...outer, ...empty, 4, 5, 12, 92, 0, 1, ...text('b'), 4, 6] });
  expect(['a', 'b', 'c'].map((name) => value.member(name))).toEqual([5, 6, undefined]);
  expect([0, 1].map((index) => value.unionWord(index, 'c'))).toEqual([0, 6]);
});

test('a backtrace and flags are stepped over, with the body of a stack frame only the first time', () => {
  const writer = new StreamWriter();
  writer.leave(writer.enter('f', [1], 0, [4, 1, 7, 1, 1, 65, 2, 1, 66, 3, 1, 67, 4, 10, 5, 0x80, 1, 0, 5, 1]));
  writer.leave(writer.enter('f', [2], 0, [4, 1, 7]));
  expect(parse(writer.take()).map(({ args }) => args)).toEqual([[1], [2]]);
});

test('calls of two threads are paired by number, and an output replaces the input', () => {
  const writer = new StreamWriter();
  const [first, second] = [writer.enter('f', [1, 2], 0), writer.enter('g', [3], 1)];
  writer.leave(second, { result: 5 });
  writer.leave(first, { outputs: { 1: pointer(9) }, result: -6 });
  expect(parse(writer.take())).toMatchObject([
    { number: 1, name: 'g', args: [3], result: 5 },
    { number: 0, name: 'f', args: [1, 9], result: -6 },
  ]);
});

const plain = gunzipSync(sampleBytes('containers/gzip.trace'));

test('the sample has 1,443 calls, and call 10 turns specular light on', () => {
  const calls = parse(plain);
  expect([plain.length, calls.length]).toEqual([744_343, 1443]);
  expect(calls[10]).toMatchObject({ name: 'IDirect3DDevice7::SetRenderState', args: [0x3b1980, 29, 1], result: 0 });
});

test('a piece may end at any byte, also inside the body of a signature', () => {
  const start = plain.subarray(0, 40_000);
  const textOf = (calls) => JSON.stringify(calls.map(({ name, args, result }) => [name, args, result]));
  const expected = textOf(parse(start));
  expect(textOf(parse(...Array.from(start, (byte) => Uint8Array.of(byte))))).toBe(expected);
  fc.assert(
    fc.property(fc.nat(start.length), fc.nat(start.length), (a, b) => {
      const ends = [0, Math.min(a, b), Math.max(a, b), start.length];
      return textOf(parse(...[0, 1, 2].map((i) => start.subarray(ends[i], ends[i + 1])))) === expected;
    }),
  );
});
