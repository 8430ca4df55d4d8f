import { remember } from '../../core/collections.ts';
import { API_NAME, refuseOtherApi } from '../stream/api-names.ts';
import type { Call } from '../stream/values.ts';
import { COPY_CALLS } from './copy-calls.ts';
import { DEVICE_CALLS } from './device-calls.ts';
import { isHarmless } from './harmless-calls.ts';
import { countFromNowOn, countUnsupported, type Handler, Machine } from './machine.ts';
import { OpenFrame } from './open-frame.ts';
import { PRESENTS, type Present, type PresentReader } from './presents.ts';
import type { FrameSteps } from './steps.ts';
import { SURFACE_CALLS } from './surface-calls.ts';

const COMMON_CALLS: Readonly<Record<string, Handler>> = {
  QueryInterface: ({ objects }, call) => objects.queryInterface(call),
  AddRef: ({ objects }, call) => objects.addRef(call),
  Release: ({ objects }, call) => objects.release(call),
};

const HANDLERS = new Map(Object.entries({ ...COMMON_CALLS, ...SURFACE_CALLS, ...COPY_CALLS, ...DEVICE_CALLS }));
const PRESENT_READERS = new Map(Object.entries(PRESENTS));

/** What the calls of one name do. */
interface CallMeaning {
  readonly handle: Handler | null;
  readonly presentOf: PresentReader | undefined;
  readonly isDrawing: boolean;
}

function meaningOf(recordedName: string): CallMeaning {
  // Every version of a DirectDraw interface takes the same arguments, as far as they are read here.
  const name = recordedName.replace(/^(IDirectDraw[A-Za-z]*)\d::/, '$1::');
  const cause = API_NAME.test(name) ? name : 'a call that is not of Direct3D 7';
  const unknown: Handler | null = isHarmless(name) ? null : (machine) => countFromNowOn(machine, cause);
  return {
    handle: HANDLERS.get(name) ?? HANDLERS.get(name.split('::').at(-1) as string) ?? unknown,
    presentOf: PRESENT_READERS.get(name),
    isDrawing: /^IDirect3DDevice7::(Clear|Draw)/.test(name),
  };
}

/** Follows the calls of a recording as Direct3D 7 would, and hands over each frame as it is shown. */
export class CallPlayer extends Machine {
  frameCount = 0;
  callCount = 0;
  /** How many frames end at a present that failed. */
  failedPresentCount = 0;

  readonly #onFrame: (frame: FrameSteps) => boolean;
  readonly #meanings = new Map<string, CallMeaning>();
  /** It ends the frame if the program draws on without trying it again. */
  #failedPresent: [Present, Call] | null = null;
  #lastCall: Call | null = null;
  #hasDirectDraw = false;
  #hasEarlierDevice = false;
  #hasDrawnFrame = false;
  #isDone = false;

  /** `onFrame` gives true to stop. */
  constructor(fileName: string, onFrame: (frame: FrameSteps) => boolean) {
    super(fileName);
    this.#onFrame = onFrame;
  }

  /** Gives true once `onFrame` has asked to stop. */
  play(call: Call): boolean {
    this.callCount++;
    this.#lastCall = call;
    const { handle, presentOf, isDrawing } =
      this.#meanings.get(call.name) ?? remember(this.#meanings, call.name, () => this.#meet(call.name));
    if (isDrawing) this.#endAtFailedPresent();
    if (this.#isDone) return true;
    const present = presentOf?.(this, call);
    if (hasFailed(call)) {
      if (present && this.frame.drawCount > 0) this.#failedPresent = [present, call];
    } else if (present) this.#endFrame(present, call);
    else handle?.(this, call);
    return this.#isDone;
  }

  /**
   * After the last call. Says what became of the draws since the last present: there are `none`; they are `unfinished`;
   * or their scene has ended, and they are `dropped`, or `kept` as a frame because no other frame draws.
   */
  finish(isFileWhole: boolean): 'none' | 'unfinished' | 'dropped' | 'kept' {
    this.#endAtFailedPresent();
    if (this.frame.drawCount === 0 || !this.#lastCall) return 'none';
    if (!isFileWhole || !this.frame.isSceneEnded) return 'unfinished';
    if (this.#hasDrawnFrame) return 'dropped';
    this.#endFrame({ shown: null }, this.#lastCall);
    return 'kept';
  }

  /** Why there can be no frame in what was played. Null if there could. */
  get whyNotDirect3d7(): string | null {
    if (this.hasDevice) return null;
    if (this.#hasEarlierDevice) return 'a recording of Direct3D 6 or earlier; only Direct3D 7 can be read';
    if (this.#hasDirectDraw) return 'the recording ends before a Direct3D 7 device is made';
    return this.callCount === 0 ? 'the recording holds no calls' : 'a recording of another API than Direct3D 7';
  }

  #endAtFailedPresent(): void {
    if (!this.#failedPresent) return;
    this.failedPresentCount++;
    this.#endFrame(...this.#failedPresent);
  }

  #endFrame({ shown, rect, isAltered }: Present, call: Call): void {
    if (isAltered) countUnsupported(this, 'a keyed, mirrored or blended copy to the screen');
    for (const cause of this.lastingCauses) countUnsupported(this, cause);
    const frame = this.frame.finish(shown, rect, call.number);
    this.frame = new OpenFrame(this.fileName, ++this.frameCount, call.nextNumber);
    this.#failedPresent = null;
    this.#hasDrawnFrame ||= frame.drawCount > 0;
    this.#isDone = this.#onFrame(frame);
  }

  /** For the first call of each name. */
  #meet(name: string): CallMeaning {
    this.#hasDirectDraw ||= /^I?DirectDraw/.test(name);
    this.#hasEarlierDevice ||= /^IDirect3DDevice[23]?::/.test(name);
    if (!this.#hasDirectDraw) refuseOtherApi(name, this.fileName);
    return meaningOf(name);
  }
}

/** A negative `HRESULT`. */
export function hasFailed({ result }: Call): boolean {
  return typeof result === 'number' && (result | 0) < 0;
}
