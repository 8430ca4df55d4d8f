/**
 * The calls of DirectDraw and Direct3D 7 that cannot change a picture. A call that is neither here nor has a handler
 * is counted, in its own frame and in every later one.
 */

/** Methods that only ask. Those whose answer matters, and `GetDC`, have handlers. */
const QUERY = /^(Get|Enum|Is)[A-Z]/;

/** By interface, whichever version of a DirectDraw one it is. */
const METHODS: Readonly<Record<string, string>> = {
  IDirectDraw:
    'Compact CreateClipper EvaluateMode FlipToGDISurface Initialize RestoreAllSurfaces RestoreDisplayMode ' +
    'SetCooperativeLevel StartModeTest TestCooperativeLevel WaitForVerticalBlank',
  // A program writes the texels of a restored surface again. A clipper with a list of its own is counted there.
  IDirectDrawSurface:
    'ChangeUniquenessValue FreePrivateData PageLock PageUnlock Restore SetClipper SetPriority SetPrivateData',
  IDirectDrawClipper: 'Initialize SetHWnd',
  IDirect3D7: 'EvictManagedTextures',
  // Lights and materials act only under `LIGHTING`, which is counted.
  IDirect3DDevice7:
    'BeginScene ComputeSphereVisibility LightEnable PreLoad SetClipStatus SetLight SetMaterial ValidateDevice',
  IDirect3DVertexBuffer7: 'Optimize',
};

/** What `ddraw.dll` exports for programs and for Windows' own libraries, and what the fork of apitrace makes up. */
const FUNCTIONS =
  'DirectDrawCreate DirectDrawCreateEx DirectDrawCreateClipper DirectDrawEnumerateA DirectDrawEnumerateW ' +
  'DirectDrawEnumerateExA DirectDrawEnumerateExW AcquireDDThreadLock ReleaseDDThreadLock CompleteCreateSysmemSurface ' +
  'D3DParseUnknownCommand DDGetAttachedSurfaceLcl DDInternalLock DDInternalUnlock DSoundHelp DllCanUnloadNow ' +
  'DllGetClassObject RegisterSpecialCase SetAppCompatData enumsurfacescallback malloc free';

const NAMES = new Set([
  ...FUNCTIONS.split(' '),
  ...Object.entries(METHODS).flatMap(([type, methods]) => methods.split(' ').map((method) => `${type}::${method}`)),
]);

/** `name` has no version in it if it is of DirectDraw. */
export function isHarmless(name: string): boolean {
  return NAMES.has(name) || QUERY.test(name.split('::').at(-1) as string);
}
