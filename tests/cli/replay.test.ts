import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decodePng } from '../../src/image/png.ts';
import { cli, copyOfInstall, INSTALL, installCapture, readJson, scratch, writeJson } from '../support/cli.ts';

const bytesOf = (cwd, name) =>
  ['render.png', 'frame.json'].map((ending) => readFileSync(join(cwd, 'out', `${name}.${ending}`)).toString('base64'));

const LAST = '6-rain.000002';
const sequence = await cli([
  ...[
    '--root',
    INSTALL,
    '--legacy-camera-capture',
    installCapture('6-rain.json'),
    '--frames',
    '3',
    '--control-clock-ms',
    '101',
  ],
  ...['--save-sample', '--bundle', '--readback-out', 'last.rgba', '--readback-sequence-out', 'raw'],
]);
const saved = (ending) => join(sequence.cwd, 'out', `${LAST}.${ending}`);

test("a sequence writes numbered frames, and raw ones under upstream's names", () => {
  const { cwd } = sequence;
  expect(readdirSync(join(cwd, 'out')).filter((name) => name.endsWith('.png'))).toEqual(
    [0, 1, 2].map((i) => `6-rain.00000${i}.render.png`),
  );
  expect(readdirSync(join(cwd, 'raw'))).toEqual(
    ['000000-clock-0000000000', '000001-clock-0000000050', '000002-clock-0000000101'].map(
      (part) => `frame-${part}ms-640x480.rgba`,
    ),
  );
  expect(readFileSync(join(cwd, 'last.rgba')).equals(decodePng(readFileSync(saved('render.png')), '').pixels)).toBe(
    true,
  );
});

test('a sample, and a bundle with no game, replay in a new process to the same bytes', async () => {
  const replays = [
    await cli(['replay', saved('sample.json'), '--root', INSTALL]),
    await cli(['replay', saved('bundle.zip')]),
  ];
  expect(replays.map(({ cwd }) => bytesOf(cwd, LAST))).toEqual([
    bytesOf(sequence.cwd, LAST),
    bytesOf(sequence.cwd, LAST),
  ]);
});

test('a sample refuses changed game files by name, another size, and a version that it does not know', async () => {
  const root = copyOfInstall();
  const file = join(root, 'DATA', 'MAPS', 'AutoMAP', 'Land1.wea');
  appendFileSync(file, '\r\n');
  const future = writeJson(join(scratch(), 'x.json'), {
    ...readJson(saved('sample.json')),
    schema: 'fparkan-sample-v9',
  });
  for (const [args, message] of [
    [[saved('sample.json'), '--root', root], /data\/maps\/automap\/land1.wea differs/],
    [[saved('sample.json'), '--root', INSTALL, '--size', '64x48'], /640×480 only/],
    [[future, '--root', INSTALL], /schema.*fparkan-sample-v1/],
  ]) {
    expect(await cli(['replay', ...args])).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  }
});

test('a flight resizes and pauses on cue, and its saved capture sees what it saw', async () => {
  const cwd = scratch();
  const steps = [
    { durationMs: 100, keys: ['W'], look: [80, 20] },
    { durationMs: 9000, size: [0, 0] },
    { durationMs: 100, size: [96, 54] },
  ];
  writeJson(join(cwd, 'hop.json'), { steps });
  const { stdout } = await cli(
    ['--root', INSTALL, '--fly', 'hop.json', '--size', '64x48', '--save-capture', '--json'],
    { cwd },
  );
  const { frames } = JSON.parse(stdout);
  expect(frames.map(({ sceneMs, width }) => [sceneMs - frames[0].sceneMs, width])).toEqual([
    [0, 64],
    [100, 64],
    [200, 96],
  ]);

  const again = await cli(['--root', INSTALL, '--legacy-camera-capture', join(cwd, frames[2].files.capture)]);
  const [flown, captured] = [
    join(cwd, frames[2].files.dump),
    join(again.cwd, 'out', 'hop.000002.capture.frame.json'),
  ].map(readJson);
  expect([captured.camera, captured.environment.bodies]).toEqual([flown.camera, flown.environment.bodies]);
  expect(flown.camera.eye).not.toEqual(readJson(join(cwd, frames[0].files.dump)).camera.eye);
});
