import { describe, expect, test } from 'vitest';
import { UNKNOWN_TEXTURE } from '../../../src/frame/recorded.ts';
import { CAPS, rectValue } from '../../generators/recorder.ts';
import { pointer, struct } from '../../generators/trace-stream.ts';
import { causesOf, drawScene, frameOf } from '../recordings.ts';

const CHAIN = CAPS.texture | CAPS.mipChain;
const texturesOf = ({ frame }) => frame.draws.map(({ stages }) => stages[0].texture);

function drawWith(r, surface) {
  r.setTexture(0, surface);
  drawScene(r);
}

/** The bytes of the texture that `make` gives. */
async function texelsOf(make) {
  const recorded = await frameOf((r) => drawWith(r, make(r)));
  expect(recorded.omissions).toEqual([]);
  return [...texturesOf(recorded)[0].texels];
}

const greys = (...levels) => levels.flatMap((level) => [level, level, level, 255]);
const grey = (level) => level * 0x010101;
const words = (...levels) => Buffer.from(Uint32Array.from(levels, grey).buffer);

test.each([
  [8888, 0x80112233, [0x11, 0x22, 0x33, 0x80]],
  ['X888', 0x80112233, [0x11, 0x22, 0x33, 255]],
  [565, 0b10000_100000_00111, [132, 130, 57, 255]],
  [4444, 0x1f80, [255, 136, 0, 17]],
  [1555, 0b0_11111_00001_10000, [255, 8, 132, 0]],
  [1555, 0x8000, [0, 0, 0, 255]],
])('a texel of %s is widened by repeating its bits', async (format, texel, expected) =>
  expect(await texelsOf((r) => r.texture(1, 1, format, [texel]))).toEqual(expected),
);

test("a surface without a format has the display's", async () => {
  const make = (r) => {
    const surface = r.surface({ width: 1, height: 1 });
    r.upload(surface, Buffer.of(0x00, 0xf8), 2);
    drawWith(r, surface);
  };
  expect([...texturesOf(await frameOf(make, { bits: 16 }))[0].texels]).toEqual([255, 0, 0, 255]);
});

test('a partial lock starts at its corner, steps by the pitch and stops at its last texel', async () => {
  const make = (r) => {
    const surface = r.texture(3, 2, 'X888', [1, 2, 3, 4, 5, 6].map(grey));
    r.upload(surface, words(7, 99, 99, 99, 8), 16, [1, 0, 2, 2]);
    return surface;
  };
  expect(await texelsOf(make)).toEqual(greys(1, 7, 3, 4, 8, 6));
});

test('a write goes to the lock of its address, whichever lock came last', async () => {
  const make = (r) => {
    const [a, b] = [0, 1].map(() => r.surface({ width: 1, height: 1, format: 'X888' }));
    const [intoA, intoB] = [r.lock(a, 4), r.lock(b, 4)];
    r.memcpy(intoA, words(1));
    r.memcpy(intoB, words(2));
    return a;
  };
  expect(await texelsOf(make)).toEqual(greys(1));
});

test('a chain without a count has all levels, and Load copies them all before the source is released', async () => {
  const make = (r) => {
    const [source, destination] = [0, 1].map(() => r.surface({ width: 2, height: 1, format: 'X888', caps: CHAIN }));
    r.upload(source, words(1, 2), 8);
    r.upload(r.attached(source), words(3), 4);
    r.onDevice('Load', [pointer(destination), null, pointer(source), null, 0]);
    r.onSurface('Release', source, [], { result: 0 });
    return destination;
  };
  expect(await texelsOf(make)).toEqual(greys(1, 2, 3));
});

test('Load into a smaller chain starts at the level of its size', async () => {
  const make = (r) => {
    const source = r.surface({ width: 2, height: 1, format: 'X888', caps: CHAIN });
    const destination = r.surface({ width: 1, height: 1, format: 'X888' });
    r.upload(source, words(1, 2), 8);
    r.upload(r.attached(source), words(3), 4);
    r.onDevice('Load', [pointer(destination), null, pointer(source), null, 0]);
    return destination;
  };
  expect(await texelsOf(make)).toEqual(greys(3));
});

test('Blt keeps the top bits, BltFast copies to a place, and flag 0x400 fills', async () => {
  const make = (r) => {
    const surface = r.surface({ width: 3, height: 1, format: 565 });
    const source = r.texture(2, 1, 8888, [0xff0f7f07, 0xffffffff]);
    r.onSurface('Blt', surface, [null, null, null, 0x400, [struct('DDBLTFX', { dwFillColor: 0x1f })]]);
    r.blt(surface, source, [0, 0, 1, 1], [0, 0, 1, 1]);
    r.onSurface('BltFast', surface, [2, 0, pointer(source), rectValue([1, 0, 2, 1]), 0x10]);
    return surface;
  };
  expect(await texelsOf(make)).toEqual([8, 125, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255]);
});

test('a draw has the texels of its moment', async () => {
  const recorded = await frameOf((r) => {
    const surface = r.texture(2, 1, 'X888', [1, 2].map(grey));
    drawWith(r, surface);
    r.upload(surface, words(3), 8, [0, 0, 1, 1]);
    drawScene(r);
  });
  expect(texturesOf(recorded).map(({ texels }) => [...texels])).toEqual([greys(1, 2), greys(3, 2)]);
});

const entry = (peRed, peGreen, peBlue, peFlags = 0) => struct('PALETTEENTRY', { peRed, peGreen, peBlue, peFlags });

function withPalette(r, indices, caps = 0x44) {
  const surface = r.texture(indices.length, 1, 'palette', indices);
  const palette = r.create('IDirectDraw7::CreatePalette', [pointer(1), caps, [entry(1, 2, 3)], null, null], 3);
  r.onSurface('SetPalette', surface, [pointer(palette)]);
  return {
    surface,
    set: (...entries) => r.call('IDirectDrawPalette::SetEntries', [pointer(palette), 0, 5, 1, entries]),
  };
}

test('a palette has entry 0 from its creation, and the others from SetEntries at the moment of the draw', async () => {
  const recorded = await frameOf((r) => {
    const { surface, set } = withPalette(r, [0, 5]);
    for (const red of [40, 50]) {
      set(entry(red, 0, 0));
      drawWith(r, surface);
    }
  });
  expect(texturesOf(recorded).map(({ texels }) => [...texels])).toEqual(
    [40, 50].map((red) => [1, 2, 3, 255, red, 0, 0, 255]),
  );
});

test('the flags of an entry are its alpha in a palette with DDPCAPS_ALPHA', async () => {
  const make = (r) => {
    const { surface, set } = withPalette(r, [0, 5], 0x444);
    set(entry(4, 5, 6, 128));
    return surface;
  };
  expect(await texelsOf(make)).toEqual([1, 2, 3, 0, 4, 5, 6, 128]);
});

const bltWith = (flags, dwROP, dwDDFX) => (r) => {
  const surface = r.surface({ width: 1, height: 1, format: 'X888' });
  const effects = [struct('DDBLTFX', { dwDDFX, dwROP })];
  r.onSurface('Blt', surface, [null, pointer(r.texture(1, 1, 'X888', [grey(9)])), null, flags, effects]);
  return surface;
};

test.each([
  ['the raster operation SRCCOPY', 0x20000, 0xcc0020, 0],
  ['the effect of not tearing', 0x800, 0, 8],
])('a Blt with %s is a copy', async (_, ...args) => expect(await texelsOf(bltWith(...args))).toEqual(greys(9)));

describe("the fork's record of what GDI painted", () => {
  const painted = (format, bitmap) => (r) => {
    const surface = r.surface({ width: 2, height: 2, format });
    r.withContexts([surface], (handle) => r.call('bitblt', [pointer(handle), bitmap, bitmap.length], { result: null }));
    return surface;
  };

  test('starts at the bottom row', async () =>
    expect(await texelsOf(painted('X888', words(1, 2, 3, 4)))).toEqual(greys(3, 4, 1, 2)));

  test('is 555 at 16 bits, which is counted', async () => {
    const bitmap = Buffer.from(Uint16Array.of(0x7c00, 0x3e0, 0x1f, 0).buffer);
    const recorded = await frameOf((r) => drawWith(r, painted(565, bitmap)(r)));
    expect([...texturesOf(recorded)[0].texels]).toEqual([0, 0, 255, 255, 0, 0, 0, 255, 255, 0, 0, 255, 0, 255, 0, 255]);
    expect(causesOf(recorded)).toEqual([expect.stringContaining('lowest bit of green')]);
  });
});

test('a pointer that is reused names a new surface, and a texture that is set outlives its pointer', async () => {
  const recorded = await frameOf((r) => {
    const address = r.texture(1, 1, 'X888', [grey(1)]);
    r.setTexture(0, address);
    r.onSurface('Release', address, [], { result: 0 });
    r.upload(r.surface({ width: 1, height: 1, format: 'X888', address }), words(2), 4);
    drawScene(r);
    drawWith(r, address);
  });
  expect(texturesOf(recorded).map(({ texels }) => texels[0])).toEqual([1, 2]);
});

test("another thread's Release that returns late does not end the surface that took its pointer", async () => {
  const make = (r) => {
    const address = r.texture(1, 1, 'X888', [grey(1)]);
    const release = r.enter('IDirectDrawSurface7::Release', [pointer(address)], 1);
    r.surface({ width: 1, height: 1, format: 'X888', address });
    r.leave(release, { result: 0 });
    r.upload(address, words(2), 4);
    return address;
  };
  expect(await texelsOf(make)).toEqual(greys(2));
});

test('a pointer from QueryInterface outlives the one that it came from', async () => {
  const make = (r) => {
    const first = r.texture(1, 1, 'X888', [grey(7)]);
    const second = r.create('IDirectDrawSurface4::QueryInterface', [pointer(first), null, null], 2);
    r.call('IDirectDrawSurface4::Release', [pointer(first)], { result: 0 });
    return second;
  };
  expect(await texelsOf(make)).toEqual(greys(7));
});

const changed = (change) => (r) => {
  const surface = r.texture(2, 1, 'X888', [0, 0]);
  change(r, surface);
  return surface;
};

test.each([
  ['holds no texels', (r) => r.surface({ width: 1, height: 1, format: 565 })],
  ['does not show where it came from', () => 0x1234],
  ['format is not supported', (r) => r.texture(4, 4, 'compressed', Array(8).fill(0))],
  ['only in SetEntries', (r) => withPalette(r, [0, 1]).surface],
  ['bump map is read as colours', (r) => r.texture(1, 1, 'bump', [0])],
  ['GetDC', changed((r, surface) => r.onSurface('GetDC', surface, [null]))],
  ['own memory', changed((r, surface) => r.onSurface('SetSurfaceDesc', surface, [null, 0]))],
  ['copied in a way', bltWith(0x20000, 0x660046, 0)],
  ['copied in a way', bltWith(0x800, 0, 2)],
  ['format is not supported', (r) => r.texture(1, 1, 'premultiplied', [0])],
  ['SetLOD', changed((r, surface) => r.onSurface('SetLOD', surface, [1]))],
  [
    'cube map',
    (r) => {
      const surface = r.surface({ width: 1, height: 1, format: 'X888', caps2: 0xfe00 });
      r.upload(surface, words(1), 4);
      return surface;
    },
  ],
  [
    'under one of its locks',
    changed((r, surface) => {
      // apitrace records the second of two rectangles at each Unlock.
      const [, second] = [0, 1].map((x) => r.lock(surface, 8, [x, 0, x + 1, 1]));
      for (const x of [0, 1]) {
        r.memcpy(second, words(5));
        r.onSurface('Unlock', surface, [rectValue([x, 0, x + 1, 1])]);
      }
    }),
  ],
  ['do not fill', changed((r, surface) => r.upload(surface, Buffer.of(1), 8))],
  ['stretched', changed((r, surface) => r.blt(surface, r.texture(1, 1, 'X888', [0])))],
  ['copied in a way', changed((r, surface) => r.blt(surface, r.texture(2, 1, 'X888', [0, 0]), null, null, 0x8000))],
])('a texture is not guessed, but white and counted: %s', async (cause, make) => {
  const recorded = await frameOf((r) => drawWith(r, make(r)));
  expect([texturesOf(recorded), causesOf(recorded)]).toEqual([[UNKNOWN_TEXTURE], [expect.stringContaining(cause)]]);
  expect(recorded.facts.coverage).toEqual({ recording_texture_unreadable: 1 });
  expect(recorded.warnings).toEqual([expect.stringContaining(cause)]);
});

test('levels that were reached in a way that is not recorded are left off and counted', async () => {
  const recorded = await frameOf((r) => {
    const surface = r.surface({ width: 2, height: 1, format: 'X888', caps: CHAIN });
    r.upload(surface, words(1, 2), 8);
    r.upload(r.newAddress(), words(3), 4);
    r.stage(0, { MIPFILTER: 3 });
    drawWith(r, surface);
  });
  expect(texturesOf(recorded)[0].levelCount).toBe(1);
  expect(recorded.facts.coverage).toEqual({ recording_call_unsupported: 1, recording_mip_levels_missing: 1 });
});
