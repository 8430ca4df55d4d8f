import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { applyEdits, parseEdit } from '../../../src/frame/edits.ts';
import { captureFileOf } from '../../../src/game/camera/capture-writer.ts';
import { openStill } from '../../../src/source/input.ts';
import { projectedOnCpu, recordFrame } from '../../generators/frame-recording.ts';
import { demoCapture, INSTALL, readJson } from '../../support/cli.ts';
import { project } from '../../support/in-process.ts';
import {
  AS_THE_GAME_COPIES,
  editedSample,
  quad,
  sampleBundle,
  sampleBytes,
  samplePath,
  saved,
} from '../../trace/recordings.ts';

const MISSION = 'missions/autodemo.00/data.tma';
const AT_NOON = ['--atmosphere-seconds', '150'];
/** The samples were recorded from frames that had this value. */
const AS_RECORDED = ['--rule', 'fog-by-blend=fx'];
const { camera } = sampleBundle('water').facts;

async function compare(path, ...flags) {
  const folder = project();
  const { results, code, stderr } = await folder.batch('compare', path, '--mission', MISSION, '--no-html', ...flags);
  return { ...results.cases[0], code, stderr, folder };
}

/** Our own frame of the lake, as a game would draw it that has these rules and clocks. */
async function lake({ size = { width: 96, height: 72 }, rules, ...clocks } = {}) {
  const plan = {
    camera,
    size,
    missionPath: MISSION,
    clocks: { atmosphereSeconds: 150, skyMs: 0, waterMs: 0, ...clocks },
  };
  return (await openStill(project({ 'a.json': captureFileOf(plan) }).at('a.json'), { root: INSTALL, rules })).frame;
}
const recordingOf = (frame, style) => saved(recordFrame(frame, { camera, ...style }));

describe('the samples', () => {
  test('changed gives its hour and its five differences, although its pixels fit another hour better', async () => {
    const { code, status, fit, drawDifferences, metrics, findings } = await compare(
      samplePath('changed.trace'),
      ...AS_RECORDED,
    );
    const { changed } = JSON.parse(sampleBytes('changed.truth.json'));
    expect([code, status, fit.seconds, fit.meanError]).toEqual([
      0,
      'measured',
      expect.closeTo(150, 0),
      metrics.meanError,
    ]);
    expect(drawDifferences.map(({ object }) => object).sort()).toEqual(changed.map(({ object }) => object).sort());
    // The ground without fog is not taken for something that is painted over the frame.
    expect(findings).toEqual([
      expect.objectContaining({ kind: 'unexplained', text: expect.stringContaining('draw differences') }),
    ]);
  });

  test('water has no draw difference, since the clocks of its sky and waves are read off', async () => {
    const { drawDifferences, findings, fit, folder } = await compare(samplePath('water.trace'), ...AT_NOON);
    expect([drawDifferences, findings, fit]).toEqual([[], [], undefined]);
    // The stand-in's capture has 150,000 and 152,500 ms, and the waves repeat every 10 s.
    expect(readJson(folder.at('out/compare/frames/water.frame.json')).clocks).toMatchObject({
      skyMs: 150_000,
      waterMs: 2500,
    });
  });

  test('same-but-reordered has only its HUD, which is masked, and so has a bundle that is cut from it', async () => {
    const { command, at } = project();
    await command('replay', samplePath('same-but-reordered.trace'), '--bundle', '--no-image');
    const cut = at('out/same-but-reordered.bundle.zip');
    const { status, drawDifferences, hud, metrics } = await compare(
      cut,
      ...AT_NOON,
      ...AS_RECORDED,
      '--max-difference',
      '1',
    );
    expect([status, drawDifferences, hud.length]).toEqual(['passed', [], 4]);
    expect(640 * 480 - metrics.pixels).toBe(160 * 32 + 64 * 64 + 6 * 6);
  });

  test('plain shows that its additive model has the fog colour of the frame', async () => {
    const { ruleValues } = await compare(samplePath('plain.trace'), ...AT_NOON, '--no-findings');
    expect(ruleValues).toContainEqual(expect.objectContaining({ rule: 'fog-by-blend', value: 'fx', isUsed: false }));
  });
});

test('the hour is found finely enough for shadows to be equal, inside a border and under a HUD', async () => {
  const frame = await lake({ atmosphereSeconds: 171.234, skyMs: 299_999, waterMs: 9999 });
  const drawHud = (recorder) => recorder.draw(quad([0, 10, 30, 20]), undefined, 5);
  const { fit, drawDifferences, metrics } = await compare(recordingOf(frame, { border: 10, drawHud }));
  expect([fit.seconds, drawDifferences, metrics.pixels]).toEqual([expect.closeTo(171.234, 0), [], 96 * 72 - 30 * 20]);
});

describe('the rules that a recording shows', () => {
  const unused = ({ ruleValues }) => ruleValues.filter(({ isUsed }) => !isUsed);
  const valuesOf = (list) => Object.fromEntries(list.map(({ rule, value }) => [rule, value]));

  test.each([
    [
      {
        'texture-filter': 'bilinear',
        'water-filter': 'point',
        'wave-size': '32',
        'depth-bits': '16',
        'mip-skip': 'one',
      },
    ],
    [{ 'bit-depth': '16', dither: 'ordered', 'texture-filter': 'no-mip' }],
    [{ water: 'plain' }],
    [{ water: 'mirror' }],
    [{ 'reflection-limit': '256' }, { width: 512, height: 512 }],
  ])('%j, and their flags remove every draw difference', async (rules, size = undefined) => {
    const path = recordingOf(await lake({ rules, size }));
    const before = await compare(path, ...AT_NOON, '--no-findings');
    expect([valuesOf(unused(before)), before.drawDifferences.length > 0]).toEqual([rules, true]);
    const after = await compare(path, ...AT_NOON, '--no-findings', ...unused(before).flatMap(({ remedy }) => remedy));
    expect([unused(after), after.drawDifferences]).toEqual([[], []]);
    expect(valuesOf(after.ruleValues)).toMatchObject(rules);
  });

  test.each(AS_THE_GAME_COPIES)('are all ours in %s', async (name) => {
    const result = await compare(samplePath(`${name}.trace`), ...AT_NOON);
    expect([unused(result), result.drawDifferences, result.findings]).toEqual([[], [], []]);
    expect(valuesOf(result.ruleValues)).toMatchObject({ water: 'bump', 'bit-depth': '32', 'wave-size': '128' });
  });

  test('say nothing of water whose textures could not be read', async () => {
    // With its GetDC under another name, the recording does not show where the reflection comes from.
    const path = await editedSample('copied-by-gdi.trace', (stream) => stream.write('GetDX', stream.indexOf('GetDC')));
    const { ruleValues, findings, notes } = await compare(path, ...AT_NOON, '--explain');
    expect([findings, notes.at(-1)]).toEqual([undefined, expect.stringContaining('no cause is sought')]);
    expect(Object.keys(valuesOf(ruleValues)).filter((rule) => /water|wave/.test(rule))).toEqual([]);
    expect(valuesOf(ruleValues)).toMatchObject({ 'texture-filter': 'trilinear' });
  });

  test('a level of detail, by the triangles of the models', async () => {
    const { at, batch } = project({
      'a.json': { ...readJson(demoCapture('noon')), viewport: [0, 0, 320, 180], geometry_projection: null },
    });
    const { frame, facts } = await openStill(at('a.json'), {
      demo: true,
      rules: { 'model-lod': 'size' },
      previewRoots: 8,
    });
    const flags = ['--demo', '--preview-roots', '8', '--atmosphere-seconds', '190', '--no-findings', '--no-html'];
    const { results } = await batch('compare', recordingOf(frame, { camera: facts.camera }), ...flags);
    expect(valuesOf(unused(results.cases[0]))).toEqual({ 'model-lod': 'size' });
  });

  test('leave out a reflection that the screen limits, and dither at 32 bits', async () => {
    const shown = valuesOf((await compare(recordingOf(await lake()), ...AT_NOON)).ruleValues);
    expect(shown).toMatchObject({ water: 'bump', 'bit-depth': '32' });
    expect(Object.keys(shown).filter((rule) => ['reflection-limit', 'dither'].includes(rule))).toEqual([]);
  });

  test('are in every report with their flag, and report keeps them', async () => {
    const path = recordingOf(await lake({ rules: { 'wave-size': '32' } }));
    const { stderr, folder, ruleValues } = await compare(path, ...AT_NOON, '--junit', 'j.xml', '--markdown', 's.md');
    for (const text of [stderr, folder.read('j.xml'), folder.read('s.md')])
      expect(text).toContain('--rule wave-size=32');
    expect((await folder.batch('report', 'out/compare', '--out', 'joined')).results.cases[0].ruleValues).toEqual(
      ruleValues,
    );
  });
});

test('--explain names the edit that a recording differs by', async () => {
  const frame = applyEdits(await lake(), [parseEdit('terrain:gain=0.7')]);
  const { findings } = await compare(recordingOf(frame), ...AT_NOON, '--explain');
  expect(findings).toMatchObject([
    { text: 'in the recording, terrain is lit 30% darker', share: expect.closeTo(1, 1) },
  ]);
});

test("a candidate is held to the recording's picture", async () => {
  const { at } = project({ 'mine/plain.png': readFileSync(samplePath('plain.png')) });
  const { candidate, metrics } = await compare(
    samplePath('plain.trace'),
    ...AT_NOON,
    '--candidate',
    at('mine'),
    '--no-findings',
  );
  // Wine's picture is within half a level of the replay, and our own frame is much nearer still.
  expect(metrics.meanError).toBeLessThan(0.5);
  expect(candidate.renderAgainstScreenshot.meanError).toBeLessThan(metrics.meanError / 10);
});

test('a recording whose world is projected has no camera, and the message says what to do', async () => {
  const { code, reasons } = await compare(saved(recordFrame(projectedOnCpu(await lake()))));
  expect([code, reasons.join()]).toEqual([
    2,
    expect.stringMatching(/arrives already projected.*diff can hold a capture/),
  ]);
});
