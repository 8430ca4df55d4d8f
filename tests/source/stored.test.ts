import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dumpOf } from '../../src/game/dump/dump.ts';
import { formatSample } from '../../src/game/sample/saved-sample.ts';
import { openStill } from '../../src/source/input.ts';
import { INSTALL, installCapture, scratch } from '../support/cli.ts';

const open = (path, rules) => openStill(path, { root: INSTALL, rules });
const capture = installCapture('6-rain.json');
const sample = join(scratch(), 'a.sample.json');
writeFileSync(sample, formatSample((await open(capture)).sample));

test('a sample refuses a rule that it has settled, rather than record it and draw as before', async () => {
  const opening = open(sample, { 'indoor-weather': 'drawn' }).then(() => 'opened');
  await expect(opening).rejects.toThrow('was sampled with indoor-weather=hidden');
});

test('under rules that only concern drawing, a sample gives the frame that its capture gives', async () => {
  const rules = { water: 'mirror', stars: 'off', 'mip-skip': 'one', 'bit-depth': '16' };
  expect(dumpOf(await open(sample, rules), null)).toEqual(dumpOf(await open(capture, rules), null));
});
