import { expect, test } from 'vitest';
import { surveyRecording } from '../../../src/trace/survey/survey.ts';
import { surveyText } from '../../../src/trace/survey/text.ts';
import { Recorder } from '../../generators/recorder.ts';
import { StreamWriter, snappyFile, struct } from '../../generators/trace-stream.ts';
import { drawScene, fileOf, PERSPECTIVE, samplePath, saved, TRIANGLE } from '../recordings.ts';

test('a survey counts calls, and states and formats by pass', async () => {
  const survey = await surveyRecording(samplePath('changed.trace'));
  expect(survey).toMatchObject({ container: 'snappy', callCount: 1440, frameCount: 3, sceneCount: 3, omissions: [] });
  expect(survey.calls).toContainEqual({ name: 'IDirect3DDevice7::DrawIndexedPrimitive', count: 3 * 112, failed: 0 });
  const [background, scene, sky] = survey.passes;
  expect([background, scene, sky].map(({ name, draws }) => [name, draws])).toEqual([
    ['background', 3],
    ['scene', 324],
    ['sky', 9],
  ]);
  expect(background.uses['vertex formats']).toEqual([['0x1C4', 3]]);
  // One object in each frame has the planted mip filter.
  expect(scene.states['stage 0 MIPFILTER']).toEqual([
    ['3', 321],
    ['2', 3],
  ]);
  expect(surveyText(survey)).toMatch(/Pass scene: 324 draws[\s\S]*stage 0 MIPFILTER +3 \(321\); 2 \(3\)/);
});

test('a survey counts a reflection that is drawn on the main target as offscreen', async () => {
  const drawsByPass = async (name) =>
    (await surveyRecording(samplePath(name))).passes.map(({ name, draws }) => [name, draws]);
  expect(await drawsByPass('copied-by-gdi.trace')).toEqual(await drawsByPass('water.trace'));
});

test('a survey tells what could not be read, in frames that are not the default too', async () => {
  const r = new Recorder();
  r.onDevice('SetRenderState', [52, 1], { result: -1 });
  r.draw(TRIANGLE, undefined, 1);
  r.flip();
  r.render({ STENCILENABLE: 1 });
  drawScene(r);
  r.flip();
  const text = surveyText(await surveyRecording(saved(r)));
  const [all, last] = text.split('Frame 1, 16×16, is the default');
  expect(all).toMatch(/SetRenderState +4 \(1 failed\)[\s\S]*points or lines[\s\S]*STENCILENABLE = 1/);
  expect(last).toMatch(/camera +not known[\s\S]*STENCILENABLE = 1[\s\S]*not cleared/);
  expect(last).not.toContain('points or lines');
});

test('a recording that ends before its first frame still has a survey', async () => {
  const writer = new StreamWriter();
  writer.call('DirectDrawCreateEx', [null], { result: -1 });
  expect(surveyText(await surveyRecording(saved(writer)))).toMatch(
    /before a Direct3D 7 device[\s\S]*DirectDrawCreateEx +1 \(1 failed\)/,
  );
});

test('a survey holds no path, and no text but the names of the API', async () => {
  const r = new Recorder({ properties: { 'process.name': 'C:\\Users\\secret\\iron_3d.exe' } });
  const secret = [...Buffer.from('secret')];
  for (const name of ['secret', 'C:\\secret\\a.dll', 'IDirectDraw7::Get C:\\secret', 'IDirectDraw7::Flip\nsecret'])
    r.call(name, []);
  r.call('DirectDrawEnumerateA', [{ raw: [7, 6, ...secret] }, struct('secret', { secret: Buffer.from(secret) })]);
  r.onDevice('SetRenderState', [{ enum: 'secret', value: 99 }, 1]);
  drawScene(r);
  r.flip();
  const survey = await surveyRecording(fileOf(snappyFile(r.take()), 'secret.trace'));
  expect(survey.calls).toContainEqual({ name: '(other calls)', count: 4, failed: 0 });
  expect(JSON.stringify(survey) + surveyText(survey)).not.toMatch(/secret|iron_3d|fparkan-recordings/);
});

test('a survey holds no art: other texels, vertices, places and addresses give the same one', async () => {
  const surveyOf = async (seed) => {
    const r = new Recorder();
    for (let i = 0; i < seed; i++) r.newAddress();
    r.setTexture(0, r.texture(2, 1, 8888, [seed, 1000 * seed]));
    r.viewport([0, 0, 16, 16], [0.1, 0.99]);
    for (const type of [1, 2]) r.transform(type, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, seed, 0, 0, 1]);
    r.transform(3, PERSPECTIVE);
    r.draw(TRIANGLE.map(({ at }) => ({ at: at.map((value) => value * seed), diffuse: seed, uvs: [seed, 0] })));
    r.flip();
    return surveyRecording(saved(r));
  };
  const survey = await surveyOf(1);
  expect(survey.defaultFrame.whyNoCamera).toBeNull();
  expect(await surveyOf(2)).toEqual(survey);
});

test('a state with many values does not fill pages', async () => {
  const r = new Recorder();
  for (let color = 1; color <= 100; color++) {
    r.render({ FOGCOLOR: color });
    drawScene(r);
  }
  r.flip();
  const values = (await surveyRecording(saved(r))).passes[0].states.FOGCOLOR;
  expect([values.length, values[0]]).toEqual([17, ['other values', 84]]);
});
