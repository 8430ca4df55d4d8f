import { expect, test } from 'vitest';
import { formatRecord } from '../../src/core/json.ts';
import { dumpOf, NO_FACTS } from '../../src/frame/dump.ts';
import { dumpText } from '../../src/frame/dump-text.ts';
import { panel, testFrame } from '../../src/gpu/test-frame.ts';
import { builtInFrame } from '../generators/built-in-frames.ts';

const label = { object: 'a "b"\\', part: 'ж\n\ud800', material: '', materialPhase: 0, sortKey: -0, firstIndex: 3 };

test.each([
  ['a frame of the game', () => builtInFrame('storm')],
  ['a frame with every kind of state', () => ({ frame: testFrame(), facts: NO_FACTS })],
  [
    'names that need escapes',
    () => ({ frame: { ...testFrame(), draws: [panel(0, 0, 4, { label, pass: '"' })] }, facts: NO_FACTS }),
  ],
])('the quick text of a dump is that of its value, the second time too: %s', (_, make) => {
  const described = make();
  const expected = formatRecord(dumpOf(described, null));
  expect([dumpText(described, null), dumpText(described, null)]).toEqual([expected, expected]);
});
