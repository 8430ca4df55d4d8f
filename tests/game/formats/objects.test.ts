import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../../src/core/limits.ts';
import { type PartInput, writeDat, writePrototype } from '../../../src/demo/writers/dat.ts';
import { writeBas, writeCpt } from '../../../src/demo/writers/small-formats.ts';
import { parseGroundPlan } from '../../../src/game/formats/bas.ts';
import { parseControlPoints } from '../../../src/game/formats/cpt.ts';
import { parseAssembly, parsePrototype } from '../../../src/game/formats/dat.ts';
import { few, name, record, vector } from './arbitraries.ts';
import { ascii, expectRefusal, FILE, hex, joined, patched, u32 } from './bytes.ts';

describe('prototypes', () => {
  const parse = (bytes: Uint8Array) => parsePrototype(bytes, FILE);
  const MESH = { archive: 'static.rlb', name: 's_tree_0_04.msh' };

  test('a slot is dropped if either half is empty', () => {
    const bytes = writePrototype([
      undefined,
      MESH,
      { archive: 'static.rlb', name: '' },
      { archive: '', name: 'a.ctl' },
    ]);
    expect(parse(bytes)).toEqual([{ archive: 'static.rlb', entry: 's_tree_0_04.msh' }]);
  });

  test('garbage after a name’s NUL is ignored', () => {
    expect(parse(patched(writePrototype([MESH]), 11, ascii('\xcdjunk')))).toEqual(parse(writePrototype([MESH])));
  });

  test('what is written is read back, names of all 32 bytes too', () => {
    const full = fc.constant('n'.repeat(32));
    fc.assert(
      fc.property(few(record({ archive: fc.oneof(name(32), full), name: fc.oneof(name(32), full) })), (slots) => {
        expect(parse(writePrototype(slots))).toEqual(slots.map(({ archive, name }) => ({ archive, entry: name })));
      }),
    );
  });

  test('part of a slot is refused', () => expectRefusal(() => parse(new Uint8Array(65)), /64-byte records/));
});

describe('assemblies', () => {
  const parse = (bytes: Uint8Array) => parseAssembly(bytes, FILE);
  const turret = { prototype: 'turret', attach: 4, children: [{ prototype: 'gun', attach: 2, label: 'L'.repeat(32) }] };
  const UNIT = writeDat({ prototype: 'chassis', children: [turret, { prototype: 'engine', attach: 0 }] });
  const childCountOf = (part: number) => 8 + 112 * part + 0x6c;

  test('child counts 2, 1, 0, 0 give the parents none, 0, 1, 0', () => {
    expect(UNIT.length).toBe(8 + 112 * 4);
    expect(parse(UNIT).parts).toEqual([
      { prototype: 'chassis', parent: null, socket: -1 },
      { prototype: 'turret', parent: 0, socket: 4 },
      { prototype: 'gun', parent: 1, socket: 2 },
      { prototype: 'engine', parent: 0, socket: 0 },
    ]);
  });

  test('bit 31 of the type makes a building', () => {
    const types = [0x80000000, 0x80001000, 0x01020000, 0x20000000];
    expect(types.map((type) => parse(patched(UNIT, 4, u32(type))).isBuilding)).toEqual([true, true, false, false]);
  });

  test('any tree that is written is read back', () => {
    const { part } = fc.letrec<{ part: PartInput }>((tie) => ({
      part: record({
        prototype: name(32),
        attach: fc.nat(40),
        children: fc.oneof({ maxDepth: 3 }, fc.constant([]), few(tie('part'))),
      }),
    }));
    fc.assert(
      fc.property(part, (root) => {
        const { parts } = parse(writeDat(root));
        const treeAt = (index: number): PartInput => ({
          prototype: parts[index].prototype,
          attach: parts[index].socket,
          children: [...parts.keys()].filter((child) => parts[child].parent === index).map(treeAt),
        });
        expect(treeAt(0)).toEqual(root);
      }),
    );
  });

  const tooMany = { prototype: 'a', children: Array(LIMITS.assemblyParts).fill({ prototype: 'b' }) };
  test.each<[string, Uint8Array, RegExp]>([
    ['another marker', patched(UNIT, 0, u32(0xf0f2)), /offset 0: the marker/],
    ['no part', UNIT.subarray(0, 8), /has no part/],
    ['more parts than the limit', writeDat(tooMany), /parts; the limit is/],
    ['part of a record', UNIT.subarray(0, -1), /112-byte records/],
    ['a second root', patched(UNIT, childCountOf(0), u32(1)), /part 3 has no parent/],
    ['a file cut between records', UNIT.subarray(0, -112), /before the last child of part 0/],
  ])('%s is refused', (_, bytes, cause) => expectRefusal(() => parse(bytes), cause));
});

describe('ground plans', () => {
  const parse = (bytes: Uint8Array) => parseGroundPlan(bytes, FILE);
  const RING = [
    [0, 0, 0],
    [4, 0, 1],
    [0, 4, 2],
  ];
  const PLAN = writeBas([RING], [RING]);

  test('a ring repeats its first corner, and an inner one ends in stale references', () => {
    expect(PLAN.length).toBe(4 + (4 + 4 * 12 + 3 * 8) + 4 + (4 + 4 * 12));
    expect(parse(patched(PLAN, 56, new Uint8Array(24).fill(0xcd)))).toEqual({ inner: [RING], outer: [RING] });
  });

  test('what is written is read back', () => {
    const rings = few(few(vector, 3));
    fc.assert(
      fc.property(rings, rings, (inner, outer) => void expect(parse(writeBas(inner, outer))).toEqual({ inner, outer })),
    );
  });

  test.each<[string, Uint8Array, RegExp]>([
    ['2³¹ corners', patched(PLAN, 4, u32(2 ** 31)), /offset 4: 2147483648 corners/],
    [
      'more corners than the limit',
      writeBas([Array(LIMITS.foundationCorners + 1).fill([0, 0, 0])], []),
      /the limit is/,
    ],
    ['a truncated file', PLAN.subarray(0, -1), /only 11 are left/],
    ['bytes after the last ring', joined(PLAN, hex('00')), /1 bytes follow/],
  ])('%s is refused', (_, bytes, cause) => expectRefusal(() => parse(bytes), cause));
});

describe('control points', () => {
  const parse = (bytes: Uint8Array) => parseControlPoints(bytes, FILE);
  const POINTS = writeCpt([{}, {}]);

  test('what is written, in 4 + 68n bytes, is read back: any node, and directions at their own length', () => {
    fc.assert(
      fc.property(few(record({ node: fc.integer(), position: vector, direction: vector })), (points) => {
        const bytes = writeCpt(points);
        expect(bytes.length).toBe(4 + 68 * points.length);
        expect(parse(bytes)).toEqual(points);
      }),
    );
  });

  test('the flags and the second node may hold anything', () => {
    expect(parse(patched(POINTS, 4, u32(0xabcd, 0, 9999)))).toEqual(parse(POINTS));
  });

  test.each<[string, Uint8Array, RegExp]>([
    ['a file without the names', POINTS.subarray(0, 4 + 2 * 36), /offset 0: 2 control points cannot fit/],
    ['bytes after the names', joined(POINTS, hex('00')), /offset 140: 1 bytes follow/],
  ])('%s is refused', (_, bytes, cause) => expectRefusal(() => parse(bytes), cause));
});
