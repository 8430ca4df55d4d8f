import { expect, test } from 'vitest';
import { ruleValuesOf } from '../../src/explain/recorded-rules.ts';
import { CAPS } from '../generators/recorder.ts';
import { pointer } from '../generators/trace-stream.ts';
import { drawScene, frameOf } from '../trace/recordings.ts';

/** As if only the coarser models of ours had the recording's number of triangles. */
const pairUnder = async (rules) => ({
  drawDifferences: [],
  observations: {
    textures: [],
    objects: [{ object: 'fir #1', triangles: { ours: rules['model-lod'] === 'size' ? 1 : 2, theirs: 1 } }],
  },
});

async function rulesShownBy(script) {
  const recorded = await frameOf((r) => {
    const surface = r.surface({ width: 2, height: 1, format: 565, caps: CAPS.texture | CAPS.mipChain });
    r.upload(surface, Buffer.alloc(4), 4);
    r.upload(r.attached(surface), Buffer.alloc(2), 2);
    r.setTexture(0, surface);
    r.stage(0, { MINFILTER: 2, MAGFILTER: 2, MIPFILTER: 3 });
    drawScene(r);
    script(r);
  });
  return (await ruleValuesOf(recorded, {}, pairUnder)).map(({ rule }) => rule);
}

test('a filter is not named after the one that stands in for an anisotropic one', async () => {
  const drawTwiceWith = (MINFILTER) => (r) => [r.stage(0, { MINFILTER }), drawScene(r), drawScene(r)];
  expect(await rulesShownBy(drawTwiceWith(2))).toContain('texture-filter');
  expect(await rulesShownBy(drawTwiceWith(3))).not.toContain('texture-filter');
});

test('triangles are not counted for a level of detail where some could not be read', async () => {
  const drawUnknown = (primitive) => (r) => r.onDevice('DrawPrimitiveVB', [primitive, pointer(1), 0, 3, 0]);
  expect(await rulesShownBy(drawUnknown(2))).toContain('model-lod');
  expect(await rulesShownBy(drawUnknown(4))).not.toContain('model-lod');
});
