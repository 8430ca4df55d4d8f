import { remember } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { checkLimit } from '../../core/limits.ts';
import type { Size } from '../../image/picture.ts';
import type { Call } from '../stream/values.ts';
import { DEVICE_CALLS } from './device-calls.ts';
import type { Handler, Machine } from './machine.ts';
import { Objects } from './objects.ts';
import { OpenFrame } from './open-frame.ts';
import { type PixelFormat, UNKNOWN_FORMAT } from './pixel-formats.ts';
import type { FrameSteps } from './steps.ts';
import type { DirectDrawSurface } from './surface.ts';
import { SURFACE_CALLS } from './surface-calls.ts';

/** A recording is of one API, which shows in its first calls. */
const OTHER_APIS: readonly (readonly [RegExp, string])[] = [
  [/^(w?gl|egl|glX|CGL)[A-Z]/, 'OpenGL'],
  [/^(Direct3DCreate8|IDirect3D\w*8::)/, 'Direct3D 8'],
  [/^(Direct3DCreate9|D3DPERF_|IDirect3D\w*9(Ex)?::)/, 'Direct3D 9'],
  [/^(I?D3D1[012]|CreateDXGI|IDXGI)/, 'Direct3D 10 or later'],
];

const COMMON_CALLS: Readonly<Record<string, Handler>> = {
  QueryInterface: ({ objects }, call) => objects.queryInterface(call),
  AddRef: ({ objects }, call) => objects.addRef(call),
  Release: ({ objects }, call) => objects.release(call),
};

const HANDLERS = new Map(Object.entries({ ...COMMON_CALLS, ...SURFACE_CALLS, ...DEVICE_CALLS }));

/** Every version of a DirectDraw interface takes the same arguments, as far as they are read here. */
function handlerOf(name: string): Handler | undefined {
  const method = name.split('::').at(-1) as string;
  return HANDLERS.get(name.replace(/^(IDirectDraw[A-Za-z]*)\d::/, '$1::')) ?? HANDLERS.get(method);
}

/** Follows the calls of a recording as Direct3D 7 would, and hands over each frame as it is shown. */
export class CallPlayer implements Machine {
  readonly fileName: string;
  readonly objects: Objects;
  frame: OpenFrame;
  display: Size & { readonly format: PixelFormat } = { width: 0, height: 0, format: UNKNOWN_FORMAT };
  readonly locks: Machine['locks'] = new Map();
  hasDevice = false;
  frameCount = 0;
  callCount = 0;

  readonly #onFrame: (frame: FrameSteps) => boolean;
  readonly #handlers = new Map<string, Handler | undefined>();
  #hasDirectDraw = false;
  #hasEarlierDevice = false;
  #isDone = false;

  /** `onFrame` gives true to stop. */
  constructor(fileName: string, onFrame: (frame: FrameSteps) => boolean) {
    this.fileName = fileName;
    this.objects = new Objects(fileName);
    this.frame = new OpenFrame(fileName, 0, 0);
    this.#onFrame = onFrame;
  }

  /** Gives true once `onFrame` has asked to stop. */
  play(call: Call): boolean {
    this.callCount++;
    const handler = this.#handlers.get(call.name) ?? remember(this.#handlers, call.name, () => this.#meet(call.name));
    if (handler && !hasFailed(call)) handler(this, call);
    return this.#isDone;
  }

  present(shown: DirectDrawSurface | null, call: Call): void {
    const frame = this.frame.finish(shown, call.number);
    this.frame = new OpenFrame(this.fileName, ++this.frameCount, call.nextNumber);
    this.#isDone = this.#onFrame(frame);
  }

  lock(address: number, write: (bytes: Uint8Array) => void): void {
    this.locks.set(address, write);
    checkLimit('recordingObjects', this.locks.size, `${this.fileName}: the number of locks`);
  }

  /** Why there can be no frame in what was played. Null if there could. */
  get whyNotDirect3d7(): string | null {
    if (this.hasDevice) return null;
    if (this.#hasEarlierDevice) return 'a recording of Direct3D 6 or earlier; only Direct3D 7 can be read';
    if (this.#hasDirectDraw) return 'the recording ends before a Direct3D 7 device is made';
    return this.callCount === 0 ? 'the recording holds no calls' : 'a recording of another API than Direct3D 7';
  }

  /** For the first call of each name. */
  #meet(name: string): Handler | undefined {
    this.#hasDirectDraw ||= /^I?DirectDraw/.test(name);
    this.#hasEarlierDevice ||= /^IDirect3DDevice[23]?::/.test(name);
    const api = this.#hasDirectDraw ? undefined : OTHER_APIS.find(([pattern]) => pattern.test(name))?.[1];
    if (!api) return handlerOf(name);
    throw new InputError(
      `${this.fileName}: a recording of ${api}, not of Direct3D 7. If a wrapper or Wine turned the game's calls into ` +
        `${api}, record the game itself, with apitrace's ddraw.dll beside it`,
    );
  }
}

/** A negative `HRESULT`. */
export function hasFailed({ result }: Call): boolean {
  return typeof result === 'number' && (result | 0) < 0;
}
