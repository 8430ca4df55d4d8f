import { expect, test } from 'vitest';
import { readRecordedFrame } from '../../../src/trace/recording.ts';
import { surveyRecording } from '../../../src/trace/survey/survey.ts';
import { Recorder } from '../../generators/recorder.ts';
import { pointer, struct } from '../../generators/trace-stream.ts';
import { causesOf, drawScene, PERSPECTIVE, saved } from '../recordings.ts';

/** Every method of the interfaces of version 7, but for the three of IUnknown. */
const METHODS = {
  IDirectDraw7: `Compact CreateClipper CreatePalette CreateSurface DuplicateSurface EnumDisplayModes
    EnumSurfaces EvaluateMode FlipToGDISurface GetAvailableVidMem GetCaps
    GetDeviceIdentifier GetDisplayMode GetFourCCCodes GetGDISurface GetMonitorFrequency
    GetScanLine GetSurfaceFromDC GetVerticalBlankStatus Initialize RestoreAllSurfaces
    RestoreDisplayMode SetCooperativeLevel SetDisplayMode StartModeTest TestCooperativeLevel
    WaitForVerticalBlank`,
  IDirectDrawSurface7: `AddAttachedSurface AddOverlayDirtyRect Blt BltBatch BltFast ChangeUniquenessValue
    DeleteAttachedSurface EnumAttachedSurfaces EnumOverlayZOrders Flip FreePrivateData
    GetAttachedSurface GetBltStatus GetCaps GetClipper GetColorKey GetDC GetDDInterface
    GetFlipStatus GetLOD GetOverlayPosition GetPalette GetPixelFormat GetPriority
    GetPrivateData GetSurfaceDesc GetUniquenessValue Initialize IsLost Lock PageLock
    PageUnlock ReleaseDC Restore SetClipper SetColorKey SetLOD SetOverlayPosition SetPalette
    SetPriority SetPrivateData SetSurfaceDesc Unlock UpdateOverlay UpdateOverlayDisplay
    UpdateOverlayZOrder`,
  IDirectDrawPalette: `GetCaps GetEntries Initialize SetEntries`,
  IDirectDrawClipper: `GetClipList GetHWnd Initialize IsClipListChanged SetClipList SetHWnd`,
  IDirectDrawColorControl: `GetColorControls SetColorControls`,
  IDirectDrawGammaControl: `GetGammaRamp SetGammaRamp`,
  IDirect3D7: `CreateDevice CreateVertexBuffer EnumDevices EnumZBufferFormats EvictManagedTextures`,
  IDirect3DDevice7: `ApplyStateBlock BeginScene BeginStateBlock CaptureStateBlock Clear
    ComputeSphereVisibility CreateStateBlock DeleteStateBlock DrawIndexedPrimitive
    DrawIndexedPrimitiveStrided DrawIndexedPrimitiveVB DrawPrimitive DrawPrimitiveStrided
    DrawPrimitiveVB EndScene EndStateBlock EnumTextureFormats GetCaps GetClipPlane
    GetClipStatus GetDirect3D GetInfo GetLight GetLightEnable GetMaterial GetRenderState
    GetRenderTarget GetTexture GetTextureStageState GetTransform GetViewport LightEnable
    Load MultiplyTransform PreLoad SetClipPlane SetClipStatus SetLight SetMaterial
    SetRenderState SetRenderTarget SetTexture SetTextureStageState SetTransform SetViewport
    ValidateDevice`,
  IDirect3DVertexBuffer7: `GetVertexBufferDesc Lock Optimize ProcessVertices ProcessVerticesStrided Unlock`,
};

test('of all the methods of Direct3D 7, these are neither followed nor harmless, and are counted by name', async () => {
  const r = new Recorder();
  for (const [type, methods] of Object.entries(METHODS)) {
    for (const method of methods.split(/\s+/)) r.call(`${type}::${method}`, [pointer(1)]);
  }
  r.flip();
  const causes = causesOf(await surveyRecording(saved(r))).filter((cause) => cause.includes('::'));
  expect(causes).toEqual([
    'IDirectDraw::DuplicateSurface',
    'IDirectDrawClipper::SetClipList',
    'IDirectDrawColorControl::SetColorControls',
    'IDirectDrawPalette::Initialize',
    ...[
      'AddOverlayDirtyRect',
      'BltBatch',
      'Initialize',
      'SetOverlayPosition',
      'UpdateOverlay',
      'UpdateOverlayDisplay',
      'UpdateOverlayZOrder',
    ].map((method) => `IDirectDrawSurface::${method}`),
  ]);
});

const setRamp = (r, entryOf) => {
  const entries = Array.from({ length: 256 }, (_, i) => entryOf(i));
  const ramp = struct('DDGAMMARAMP', { red: entries, green: entries, blue: entries });
  r.call('IDirectDrawGammaControl::SetGammaRamp', [pointer(r.primary), 0, [ramp]]);
};

/** What is counted in the frame after the one in which `script` runs. */
async function causesLater(script) {
  const r = new Recorder();
  script(r);
  r.flip();
  r.clear();
  drawScene(r);
  r.flip();
  return causesOf(await readRecordedFrame(saved(r)));
}

test.each([
  ['SetGammaRamp', (r) => setRamp(r, (i) => 128 * i)],
  ['a state block that was never recorded', (r) => r.onDevice('ApplyStateBlock', [5])],
  ['IDirectDrawSurface::BltBatch', (r) => r.onSurface('BltBatch', r.backBuffer, [null, 0, 0])],
  [
    'MultiplyTransform inside a state block',
    (r) => [
      r.onDevice('BeginStateBlock'),
      r.transform(1, PERSPECTIVE, 'MultiplyTransform'),
      r.onDevice('EndStateBlock', [[1]]),
    ],
  ],
  ['IDirect3DDevice7::Invented', (r) => r.onDevice('Invented')],
  ['a call that is not of Direct3D 7', (r) => r.call('C:\\secret', [])],
  ['a call to a surface or buffer that the recording does not make', (r) => r.blt(r.newAddress(), r.backBuffer)],
  [
    'a chain of surfaces that is put together by hand',
    (r) => r.onSurface('AddAttachedSurface', r.primary, [pointer(r.backBuffer)]),
  ],
])('%s is counted in later frames too', async (cause, script) => expect(await causesLater(script)).toEqual([cause]));

test.each([256, 257])('a gamma ramp is counted no longer once it rises by %i a level', async (step) =>
  expect(await causesLater((r) => [128, step].map((each) => setRamp(r, (i) => each * i)))).toEqual([]),
);
