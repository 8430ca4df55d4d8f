import { expect, test } from 'vitest';
import { packagePath } from '../../src/core/package-root.ts';
import { project } from '../support/in-process.ts';

async function findingsOf(name) {
  const capture = packagePath('tests', 'fixtures', 'screenshots', `${name}.json`);
  return (await project({}).batch('compare', capture, '--demo', '--explain', '--no-html')).results.cases[0].findings;
}

const NOISE = { kind: 'noise' };

test('a wrong blend of foliage is named under H.264, where another texture fits it too', async () =>
  expect(await findingsOf('foliage')).toMatchObject([{ remedy: ['--edit', 'material=NEEDLES:blend=opaque'] }, NOISE]));

test('missing fog is named indoors under WebP, where it changes no level by more than one', async () =>
  expect(await findingsOf('no-fog')).toMatchObject([{ remedy: ['--edit', 'all:fog=off'] }, NOISE]));

test('what shines through a panel is no fault of its draws', async () =>
  expect(await findingsOf('panel')).toMatchObject([{ kind: 'overlay' }, NOISE]));

test('containers that have moved are not an overlay beside an absent object', async () => {
  const by = [-5.77, 4.07, 0].map((units) => expect.closeTo(units, 0));
  expect(await findingsOf('moved')).toMatchObject([{ fields: { moveObjects: [{ object: '12', by }] } }, NOISE]);
});

test('a filter that antialiasing keeps from being proven is no match', async () =>
  expect(await findingsOf('four-samples')).toMatchObject([
    { kind: 'unexplained', text: expect.stringMatching(/not proven: .*texture-filter=bilinear/) },
  ]));
