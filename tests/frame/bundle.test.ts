import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import { afterAll, expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { hashOf } from '../../src/core/hash.ts';
import { formatRecord } from '../../src/core/json.ts';
import { packagePath } from '../../src/core/package-root.ts';
import { writeBundle } from '../../src/frame/bundle.ts';
import { readBundle } from '../../src/frame/bundle-reader.ts';
import { dumpOf } from '../../src/frame/dump.ts';
import { Studio } from '../../src/run/studio.ts';
import { captureAt, frameOf, sunnyDay, tinyMission } from '../support/tiny-game.ts';

const studio = new Studio();
afterAll(() => studio.close());

test.each(readdirSync(packagePath('captures')).filter((name) => name.endsWith('.json')))(
  'the bundle of %s, replayed alone, gives the same dump and pixels',
  async (name) => {
    const still = await studio.still(packagePath('captures', name), {});
    const original = await studio.draw(still, {});
    const replayed = await studio.draw(readBundle(writeBundle(still.frame, original.dump), name), {});
    expect(formatRecord(replayed.dump)).toBe(formatRecord(original.dump));
    expect(Buffer.compare(replayed.rendered.picture.pixels, original.rendered.picture.pixels)).toBe(0);
  },
);

const tiny = frameOf(tinyMission({ sky: sunnyDay() }), captureAt([200, 0, 9]));
const BUNDLE = writeBundle(tiny.frame, dumpOf(tiny, null));
const NAMES = Object.keys(unzipSync(BUNDLE));
const [BUFFER, TEXTURE] = ['buffers/', 'textures/'].map((folder) => NAMES.find((name) => name.startsWith(folder)));

function edited(edit) {
  const entries = unzipSync(BUNDLE);
  edit(entries);
  return () => readBundle(zipSync(entries), 'a.zip');
}

test.each(['frame.json', BUFFER, TEXTURE])('an altered or missing %s is refused by name', (name) => {
  expect(edited((entries) => entries[name].fill(7, 0, 1))).toThrow(`a.zip entry ${name}: damaged or altered`);
  expect(edited((entries) => delete entries[name])).toThrow(`a.zip entry ${name}: missing`);
});

test.each([
  [{ pipelineKey: 7 }, /draw 1: 7 is not a pipeline key/],
  [{ textures: [] }, /draw 1: the combiner detail takes 2/],
  [{ matrices: { world: null, view: 'nowhere' } }, /draw 1: camera.views/],
  [{ pass: 'reflection' }, /draw 1: there is no reflection/],
])('a dump edited to %j is refused even with its hash renewed', (change, message) => {
  const edit = (entries) => {
    const [dump, manifest] = ['frame.json', 'manifest.json'].map((name) => JSON.parse(Buffer.from(entries[name])));
    Object.assign(dump.draws[1], change);
    entries['frame.json'] = Buffer.from(JSON.stringify(dump));
    entries['manifest.json'] = Buffer.from(JSON.stringify({ ...manifest, dump: hashOf(entries['frame.json']) }));
  };
  expect(edited(edit)).toThrow(message);
});

test('an entry that claims gigabytes is refused before it is unpacked', () => {
  const bytes = Buffer.from(BUNDLE);
  for (const field of [22, bytes.indexOf('PK\x01\x02') + 24]) bytes.writeUInt32LE(0x70000000, field);
  expect(() => readBundle(bytes, 'a.zip')).toThrow(/^a.zip.*(damaged|the limit is)/);
});

test('a bundle with any bytes changed or cut off gives the same frame or a message', () => {
  const place = fc.noBias(fc.nat(BUNDLE.length - 1));
  fc.assert(
    fc.property(place, fc.nat(255), fc.boolean(), (at, byte, isCut) => {
      try {
        expect(dumpOf(readBundle(isCut ? BUNDLE.subarray(0, at) : BUNDLE.with(at, byte), 'a.zip'), null)).toEqual(
          dumpOf(tiny, null),
        );
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
  );
});
