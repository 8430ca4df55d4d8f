import { brotliCompressSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { checkFrame } from '../../src/frame/check-frame.ts';
import { dumpOf } from '../../src/game/dump/dump.ts';
import { readRecordedFrame } from '../../src/trace/recording.ts';
import { surveyRecording } from '../../src/trace/survey/survey.ts';
import { CAPS, indexBlob, packVertices, Recorder } from '../generators/recorder.ts';
import { pointer, snappyFile } from '../generators/trace-stream.ts';
import { drawScene, fileOf, quad, sampleBytes, TRIANGLE } from './recordings.ts';

describe('any bytes give a sound frame or an InputError', () => {
  async function survives(bytes) {
    const path = fileOf(bytes, 'fuzzed.trace');
    try {
      await surveyRecording(path);
      const recorded = await readRecordedFrame(path);
      // An InputError from here would be the reader's fault.
      expect(() => [checkFrame(recorded.frame, path), dumpOf(recorded, null)]).not.toThrow();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  const edits = (length) =>
    fc.array(fc.tuple(fc.noBias(fc.nat(length - 1)), fc.nat(255)), { minLength: 1, maxLength: 4 });
  const edited = (bytes, list) => {
    const copy = Buffer.from(bytes);
    for (const [at, byte] of list) copy[at] = byte;
    return copy;
  };

  /** Every kind of call, with a hook that sees each before it is written. */
  function busyRecording(change = (args) => args) {
    const r = new (class extends Recorder {
      call(name, args, leaving) {
        super.call(name, change(args), leaving);
      }
    })();
    const chain = r.surface({ width: 2, height: 2, format: 4444, caps: CAPS.texture | CAPS.mipChain });
    const target = r.surface({ width: 4, height: 4, format: 'X888', caps: CAPS.target });
    const copy = r.surface({ width: 4, height: 4, format: 565 });
    const buffer = r.vertexBuffer(0x1c2, 3);
    r.blt(chain, r.texture(2, 2, 8888, [1, 2, 3, 4]), [0, 0, 2, 2], [0, 0, 2, 2]);
    r.upload(r.attached(chain), Buffer.of(1, 2), 2, [0, 0, 1, 1]);
    r.onDevice('Load', [pointer(chain), null, pointer(chain), null, 0]);
    r.fillBuffer(buffer, packVertices(TRIANGLE).bytes);
    r.onDevice('SetRenderTarget', [pointer(target), 0]);
    r.viewport([0, 0, 4, 4], [0.1, 0.99]);
    r.clear(0x123456);
    r.setTexture(0, chain);
    drawScene(r);
    r.blt(copy, target, [0, 0, 4, 4], [0, 0, 4, 4]);
    r.onDevice('SetRenderTarget', [pointer(r.backBuffer), 0]);
    r.viewport([1, 1, 8, 8], [0.1, 0.99]);
    r.clear();
    r.render({
      ALPHABLENDENABLE: 1,
      SRCBLEND: 5,
      ZFUNC: 2,
      ZBIAS: 1,
      CLIPPLANEENABLE: 1,
      ALPHATESTENABLE: 1,
      ALPHAREF: 9,
    });
    r.onDevice('SetClipPlane', [0, [0, 0, 1, 0]]);
    r.transform(2, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1]);
    r.transform(1, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1]);
    r.stage(1, { COLOROP: 4, COLORARG1: 2, ALPHAOP: 13, ADDRESS: 2, TEXCOORDINDEX: 0, MIPFILTER: 3 });
    r.setTexture(1, copy);
    r.onDevice('DrawIndexedPrimitiveVB', [4, pointer(buffer), 0, 3, indexBlob([0, 1, 2]), 3, 0]);
    r.draw(quad([0, 0, 4, 4]), [0, 1, 2, 3], 6);
    r.flip();
    return r.take();
  }
  const busy = busyRecording();

  test('in the stream', () =>
    fc.assert(fc.asyncProperty(edits(busy.length), (list) => survives(snappyFile(edited(busy, list))))));

  test('in the arguments of calls', () => {
    const odd = fc.constantFrom(
      0,
      1,
      2,
      3,
      7,
      22,
      255,
      -1,
      2 ** 31,
      2 ** 40,
      null,
      [],
      { float: NaN },
      { float: 1e38 },
      { float: 0.5 },
    );
    let valueCount = 0;
    const changing = (changes) => {
      valueCount = 0;
      const visit = (value) => {
        if (Array.isArray(value)) return value.map(visit);
        if (!value?.members) return changes.has(valueCount++) ? changes.get(valueCount - 1) : value;
        return { ...value, members: Object.fromEntries(Object.entries(value.members).map(([k, v]) => [k, visit(v)])) };
      };
      return busyRecording(visit);
    };
    changing(new Map());
    const place = fc.noBias(fc.nat(valueCount));
    return fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(place, odd), { minLength: 1, maxLength: 6 }), (list) =>
        survives(snappyFile(changing(new Map(list)))),
      ),
    );
  });

  test.each([
    ['snappy', snappyFile(busy, 1000)],
    ['gzip', gzipSync(busy)],
    ['brotli', brotliCompressSync(busy)],
    ['zstd', sampleBytes('containers/zstd.trace').subarray(0, 16_000)],
  ])('in the %s container', (_, bytes) =>
    fc.assert(
      fc.asyncProperty(edits(bytes.length), fc.nat(200), (list, cut) =>
        survives(edited(bytes, list).subarray(0, bytes.length - cut)),
      ),
      { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 4) },
    ),
  );
});
