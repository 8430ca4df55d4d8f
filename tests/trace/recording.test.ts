import { readFileSync } from 'node:fs';
import { brotliCompressSync, constants, gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { framesPrintout } from '../../src/cli/printouts.ts';
import { InputError } from '../../src/core/errors.ts';
import { LIMITS } from '../../src/core/limits.ts';
import { packagePath } from '../../src/core/package-root.ts';
import { RECORDING_COVERAGE_REASONS } from '../../src/trace/counters.ts';
import { listFrames, readRecordedFrame } from '../../src/trace/recording.ts';
import { isRecording } from '../../src/trace/stream/signatures.ts';
import { CAPS, indexBlob, packVertices, Recorder } from '../generators/recorder.ts';
import { pointer, StreamWriter, snappyFile } from '../generators/trace-stream.ts';
import { drawScene, fileOf, quad, sampleBytes, samplePath, saved, TRIANGLE } from './recordings.ts';

/** One frame for each letter: `s` a scene, `m` a menu, `-` nothing. */
function recordingOf(frames) {
  const recorder = new Recorder();
  for (const kind of frames) {
    if (kind !== '-') recorder.clear();
    if (kind === 's') drawScene(recorder);
    if (kind === 'm') recorder.draw(quad([0, 0, 8, 8]), undefined, 5);
    recorder.flip();
  }
  return recorder;
}

describe('choosing a frame', () => {
  test('the default is the last scene, not the menu that the player quit from', async () => {
    expect(await readRecordedFrame(saved(recordingOf('mssm-')))).toMatchObject({ number: 2, warnings: [] });
  });

  test('without a scene it is the last frame that draws, and a warning says so', async () => {
    const { number, warnings, whyNoCamera } = await readRecordedFrame(saved(recordingOf('mm-')));
    expect([number, warnings, whyNoCamera]).toEqual([
      1,
      [expect.stringContaining('no frame holds a scene')],
      'the frame holds no scene',
    ]);
  });

  test('reading stops at the frame that was asked for', async () => {
    const recorder = recordingOf('ms');
    recorder.raw([0xff]);
    expect(await readRecordedFrame(saved(recorder), { frame: 0 })).toMatchObject({ number: 0, warnings: [] });
  });

  test.each([
    ['ss', 2, 'there is no frame 2; the whole frames are 0 to 1'],
    ['s-', 1, 'frame 1 draws nothing'],
    ['s', -1, 'frames are counted from 0'],
    ['--', undefined, 'none of its 2 frames draws anything'],
    ['', undefined, 'holds no whole frame'],
  ])('of "%s", frame %s is refused', (frames, frame, message) =>
    expect(readRecordedFrame(saved(recordingOf(frames)), { frame })).rejects.toThrow(message),
  );

  test('the list tells scenes from menus, and names the default', async () => {
    expect(framesPrintout(await listFrames(saved(recordingOf('ms-')))).text.split('\n')).toEqual([
      'frame  calls  size   draws  triangles  scene',
      '0      0-11   16×16  1      2          no',
      '1      12-15  16×16  1      1          yes    the default',
      '2      16-16  -      0      0          no',
    ]);
  });
});

test.each(['water', 'containers/gzip', 'containers/brotli', 'containers/zstd'])(
  'progress through %s rises',
  async (name) => {
    const steps = [];
    await listFrames(samplePath(`${name}.trace`), { onProgress: (progress) => steps.push(progress) });
    const { length } = sampleBytes(`${name}.trace`);
    expect(steps.length).toBeGreaterThan(1);
    expect(steps.at(-1)).toMatchObject({ bytesRead: length, fileBytes: length });
    expect(steps.every((step, i) => i === 0 || step.unpackedBytes > steps[i - 1].unpackedBytes)).toBe(true);
  },
);

describe('a recording that was packed as it stood, and not by apitrace', () => {
  const recorded = snappyFile(gunzipSync(sampleBytes('containers/gzip.trace')), 50_000);
  const fastBrotli = (bytes) => brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } });
  /** Node 20 cannot make zstd. This is a frame of raw blocks, the first of which holds one byte. */
  const storedZstd = (bytes) => {
    const blocks = [bytes.subarray(0, 1), bytes.subarray(1, 100_000), bytes.subarray(100_000)].map((block, at) => {
      const header = Buffer.alloc(3);
      header.writeUIntLE(8 * block.length + Number(at === 2), 0, 3);
      return Buffer.concat([header, block]);
    });
    return Buffer.concat([Buffer.from('28b52ffd0058', 'hex'), ...blocks]);
  };

  test.each([
    ['gzip', gzipSync],
    ['brotli', fastBrotli],
    ['zstd', storedZstd],
    ['pzstd', (bytes) => Buffer.concat([Buffer.from('502a4d180400000000000000', 'hex'), storedZstd(bytes)])],
  ])('with %s gives the same frames', async (_, pack) =>
    expect(await listFrames(fileOf(pack(recorded)))).toEqual(await listFrames(samplePath('plain.trace'))),
  );

  test('with the largest window of zstd can be left early, or at damage, any number of times', async () => {
    const packed = storedZstd(recorded).fill(0x88, 5, 6);
    const [whole, damaged] = [fileOf(packed), fileOf(Buffer.concat([packed.subarray(0, 10), Buffer.alloc(9, 0xff)]))];
    // WebAssembly has room for 15 windows of 128 MiB.
    for (let i = 0; i < 17; i++) await expect(listFrames(damaged)).rejects.toThrow('damaged');
    const small = fileOf(storedZstd(snappyFile(recordingOf('ss').take())).fill(0x88, 5, 6));
    for (let i = 0; i < 24; i++) expect((await readRecordedFrame(small, { frame: 0 })).number).toBe(0);
    expect((await listFrames(whole)).frames).toHaveLength(3);
  });

  test('keeps its whole frames when it was cut short', async () => {
    const { frames, warnings } = await listFrames(fileOf(gzipSync(recorded.subarray(0, -3000))));
    expect([frames.length, warnings]).toEqual([2, [expect.stringContaining('cut short')]]);
  });
});

describe('a file that ends badly', () => {
  const plain = gunzipSync(sampleBytes('containers/gzip.trace'));
  const shortened = (bytes, count) => bytes.subarray(0, bytes.length - count);

  test.each([
    ['inside its only Snappy block', shortened(sampleBytes('plain.trace'), 5000), 2],
    ['inside a later Snappy block', shortened(snappyFile(plain, 50_000), 3000), 2],
    ["inside a block's length", Buffer.concat([sampleBytes('plain.trace'), Buffer.of(1, 2)]), 3],
    ['in zeros', Buffer.concat([sampleBytes('plain.trace'), Buffer.alloc(4096)]), 3],
    ['inside gzip', shortened(sampleBytes('containers/gzip.trace'), 3000), 2],
    ['inside brotli', shortened(sampleBytes('containers/brotli.trace'), 300), 2],
    ['inside zstd', shortened(sampleBytes('containers/zstd.trace'), 300), 1],
  ])('%s keeps its whole frames', async (_, bytes, frameCount) => {
    const { frames, warnings } = await listFrames(fileOf(bytes));
    expect([frames.length, warnings]).toEqual([frameCount, [expect.stringContaining('cut short')]]);
  });

  test('between two calls of a frame warns too', async () => {
    const recorder = recordingOf('s');
    drawScene(recorder);
    expect((await readRecordedFrame(saved(recorder))).warnings).toEqual([expect.stringContaining('cut short')]);
  });

  test.each([
    ['an unknown event', snappyFile(Buffer.concat([plain, Buffer.of(9, 9)]))],
    ['a block that Snappy did not make', Buffer.concat([snappyFile(plain), Buffer.of(3, 0, 0, 0, 9, 2, 2)])],
    ['a second frame that is not zstd', Buffer.concat([sampleBytes('containers/zstd.trace'), Buffer.alloc(99, 7)])],
  ])('in %s says that it is damaged', async (_, bytes) => {
    const { frames, warnings } = await listFrames(fileOf(bytes));
    expect([frames.length, warnings]).toEqual([3, [expect.stringContaining('damaged after 3 whole frames')]]);
  });
});

describe('a file that cannot be used', () => {
  const calling = (...names) => {
    const writer = new StreamWriter();
    for (const name of names) writer.call(name, [1]);
    return snappyFile(writer.take());
  };
  const drawing = (...args) => {
    const recorder = new Recorder();
    recorder.onDevice('DrawIndexedPrimitive', [4, 0x1c2, ...args, 0]);
    return snappyFile(recorder.take());
  };
  const vertices = packVertices(TRIANGLE).bytes;
  /** The version, an event that enters, from version 4 on a thread, and a signature. */
  const earlier = (version, name) =>
    snappyFile(Buffer.of(version, 0, ...(version >= 4 ? [0] : []), 7, name.length, ...Buffer.from(name), 0, 0));

  test.each([
    ['a PNG', sampleBytes('plain.png'), 'not a recording of apitrace'],
    ['text that starts like a recording', Buffer.from('at first, a note'), 'not a recording of apitrace'],
    ['packed text', gzipSync('{"a": 1}'), 'not a recording of apitrace'],
    ['text in brotli', brotliCompressSync('hello'), 'not a recording of apitrace'],
    ['a zip', sampleBytes('plain.bundle.zip'), 'unpack it first'],
    ['a pointer of Git LFS', Buffer.from('version https://git-lfs.github.com/spec/v1\n'), 'git lfs pull'],
    ['a packed tar', gzipSync(Buffer.alloc(512).fill('game.trace', 0, 10).fill('ustar', 257, 262)), 'unpack it first'],
    ['gzip in gzip', gzipSync(sampleBytes('containers/gzip.trace')), 'packed twice'],
    ['zstd that ends in its first block', sampleBytes('containers/zstd.trace').subarray(0, 900), 'cut short'],
    ['an empty file', Buffer.alloc(0), 'the recording is empty'],
    ['a bare signature', Buffer.from('at'), 'the recording is empty'],
    ['xz', Buffer.from('fd377a585a000004', 'hex'), 'packed with xz'],
    [
      'zstd with a window of 512 MiB',
      Buffer.from('28b52ffd009809000006', 'hex'),
      /window above 128 MiB.*zstd -d --long/,
    ],
    ['OpenGL in format 5', earlier(5, 'glXChooseVisual'), 'a recording of OpenGL'],
    ['OpenGL in format 3', earlier(3, 'wglCreateContext'), 'a recording of OpenGL'],
    ['DirectDraw in format 5', earlier(5, 'DirectDrawCreateEx'), /version 5 .* newer apitrace/],
    ['an earlier format', snappyFile(new StreamWriter(5).take()), /version 5 .* newer apitrace/],
    ['a later format', snappyFile(new StreamWriter(7).take()), /version 7 .* newer fparkan-render/],
    ['no calls', calling(), 'holds no calls'],
    ['OpenGL on Windows', calling('wglCreateContext'), 'a recording of OpenGL'],
    ['OpenGL on Linux', calling('glXChooseVisual'), 'a recording of OpenGL'],
    ['Direct3D 9', calling('Direct3DCreate9'), 'a recording of Direct3D 9'],
    ['Direct3D 11', calling('D3D11CreateDevice'), 'a recording of Direct3D 10 or later'],
    ['Direct3D 6', calling('DirectDrawCreate', 'IDirect3DDevice3::BeginScene'), 'Direct3D 6 or earlier'],
    ['an unknown API', calling('vkCreateInstance'), 'another API'],
    ['DirectDraw alone', calling('DirectDrawCreateEx'), 'ends before a Direct3D 7 device is made'],
    ['half of the indices', drawing(vertices, 3, Buffer.of(0, 0, 1), 3), /too old .* 10 December 2025/],
    ['vertices by address', drawing(pointer(64), 3, indexBlob([0, 1, 2]), 3), 'too old'],
  ])('%s is told for what it is', async (_, bytes, message) => {
    const error = await readRecordedFrame(fileOf(bytes, 'game.trace')).catch((thrown) => thrown);
    expect([error instanceof InputError, error.message]).toEqual([true, expect.stringMatching(message)]);
    expect(error.message).toContain('game.trace');
  });

  test('a missing file and a folder are named', async () => {
    await expect(listFrames(samplePath('none.trace'))).rejects.toThrow('no such file');
    await expect(listFrames(samplePath('containers'))).rejects.toThrow('not a file');
  });
});

test.each([
  ['plain.trace', 'renamed.bin', true],
  ['containers/gzip.trace', 'game.gz', true],
  ['containers/zstd.trace', 'game.zst', true],
  ['containers/brotli.trace', 'GAME.TRACE', true],
  ['containers/brotli.trace', 'renamed.bin', false],
  ['plain.png', 'a.png', false],
  ['changed.truth.json', 'a.trace.json', false],
])('%s under the name %s is a recording: %s', (sample, name, expected) =>
  expect(isRecording(sampleBytes(sample).subarray(0, 6), name)).toBe(expected),
);

describe('input past a limit is refused', () => {
  const times = (count, action) => {
    for (let i = 0; i < count; i++) action(i);
  };
  const drawFrom = (r, buffer, count) => r.onDevice('DrawPrimitiveVB', [5, pointer(buffer), 0, count, 0]);

  test.each([
    ['recordingCallBytes', (r) => r.call('f', [{ raw: [8, 0x80, 0x80, 0x80, 0x80, 0x80, 1] }])],
    ['recordingCallValues', (r) => r.call('f', [{ raw: [11, 0x80, 0x80, 0x80, 0x80, 0x80, 1] }])],
    ['recordingOpenCalls', (r) => times(65, (i) => r.enter('f', [], i))],
    ['recordingNameBytes', (r) => times(9, (i) => r.call(String(i).repeat(2 ** 20), []))],
    ['recordingObjects', (r) => times(200_001, () => r.create('I::QueryInterface', [pointer(r.primary), 0, null], 2))],
    ['recordingStateBlocks', (r) => times(4097, (i) => r.onDevice('CreateStateBlock', [3, [i]]))],
    ['recordingLiveBytes', (r) => times(65, () => r.surface({ width: 2048, height: 2048, format: 8888 }))],
    ['recordingFrameDraws', (r) => times(100_001, () => r.clear())],
    ['recordingFrameTriangles', (r) => times(62, () => drawFrom(r, 0, 65_000))],
    ['viewportSide', (r) => r.surface({ width: 8193, height: 1, caps: CAPS.target })],
    [
      'recordingFrameBytes',
      (r) => {
        const surface = r.surface({ width: 2048, height: 2048, format: 'palette' });
        r.setTexture(0, surface);
        times(33, () => {
          r.upload(surface, Buffer.of(1), 1, [0, 0, 1, 1]);
          r.draw(TRIANGLE);
        });
      },
    ],
    [
      'textureSide',
      (r) => {
        r.setTexture(0, r.texture(2049, 1, 565, Array(2049).fill(0)));
        drawScene(r);
        r.flip();
      },
    ],
  ])('%s', (limit, script) => {
    const recorder = new Recorder();
    script(recorder);
    return expect(readRecordedFrame(saved(recorder))).rejects.toThrow(`the limit is ${LIMITS[limit]} (${limit})`);
  });

  test('but what is released does not count', async () => {
    const recorder = new Recorder();
    times(200, () => {
      const top = recorder.surface({ width: 2048, height: 2048, format: 8888, caps: CAPS.texture | CAPS.mipChain });
      recorder.attached(top);
      recorder.onSurface('Release', top, [], { result: 0 });
    });
    expect((await listFrames(saved(recorder))).frames).toEqual([]);
  });
});

test('every counter of a recording is explained in its page', () => {
  const page = readFileSync(packagePath('docs', 'reference', 'recordings.md'), 'utf8');
  expect(Object.keys(RECORDING_COVERAGE_REASONS).filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
