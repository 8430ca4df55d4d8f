import { InputError } from '../../core/errors.ts';

/** The names in a file are whatever its maker wrote, so only those that look like this API's are ever repeated. */
export const API_NAME =
  /^(memcpy|bitblt|DirectDraw[A-Za-z]{1,24}|IDirect(Draw|3D)[A-Za-z]{0,16}\d?::[A-Z][A-Za-z]{1,31})$/;

const OTHER_APIS: readonly (readonly [RegExp, string])[] = [
  [/^(w?gl|egl|glX|CGL)[A-Z]/, 'OpenGL'],
  [/^(Direct3DCreate8|IDirect3D\w*8::)/, 'Direct3D 8'],
  [/^(Direct3DCreate9|D3DPERF_|IDirect3D\w*9(Ex)?::)/, 'Direct3D 9'],
  [/^(I?D3D1[012]|CreateDXGI|IDXGI)/, 'Direct3D 10 or later'],
];

/** A recording is of one API, which shows in its first calls. */
export function refuseOtherApi(callName: string, fileName: string): void {
  const api = OTHER_APIS.find(([pattern]) => pattern.test(callName))?.[1];
  if (!api) return;
  throw new InputError(
    `${fileName}: a recording of ${api}, not of Direct3D 7. If a wrapper or Wine turned the game's calls into ` +
      `${api}, record the game itself, with apitrace's ddraw.dll beside it`,
  );
}
