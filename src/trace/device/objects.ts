import { checkLimit } from '../../core/limits.ts';
import { type Call, numberOf } from '../stream/values.ts';
import { DirectDrawSurface } from './surface.ts';
import { VertexBuffer } from './vertices.ts';

interface Binding {
  readonly object: object;
  /** A call with a lower number began before the pointer was handed out, and so means an earlier object. */
  readonly since: number;
  /** How many references the program holds through this pointer. */
  references: number;
}

/** The live COM objects, by the pointers that the program has to them. Pointers are reused. */
export class Objects {
  readonly #fileName: string;
  readonly #bindings = new Map<number, Binding>();
  /** The pointers to each object. Those to a mip level are listed under the top of its chain, and end with it. */
  readonly #families = new Map<object, { readonly pointers: Set<number>; readonly bytes: number }>();
  #liveBytes = 0;

  constructor(fileName: string) {
    this.#fileName = fileName;
  }

  get<Kind>(pointer: number, kind: abstract new (...args: never[]) => Kind): Kind | null {
    const object = this.#bindings.get(pointer)?.object;
    return object instanceof kind ? object : null;
  }

  /** `call` has handed out `pointer`. Null is an object of a kind that does not matter here. */
  bind(pointer: number, object: object | null, call: Call): void {
    const old = this.#bindings.get(pointer);
    if (old?.object === object) {
      old.references++;
      return;
    }
    this.#unbind(pointer);
    if (!object || pointer === 0) return;
    this.#bindings.set(pointer, { object, since: call.nextNumber, references: 1 });
    const owner = ownerOf(object);
    const family = this.#families.get(owner) ?? { pointers: new Set(), bytes: bytesOf(owner) };
    if (family.pointers.size === 0) this.#liveBytes += family.bytes;
    family.pointers.add(pointer);
    this.#families.set(owner, family);
    const where = `${this.#fileName}, call ${call.number}`;
    checkLimit('recordingObjects', this.#bindings.size, `${where}: the number of live objects`);
    checkLimit('recordingLiveBytes', this.#liveBytes, `${where}: the size of all live surfaces and buffers in bytes`);
  }

  queryInterface(call: Call): void {
    this.bind(numberOf(call.args[2]), this.#bindings.get(numberOf(call.args[0]))?.object ?? null, call);
  }

  addRef({ args }: Call): void {
    const binding = this.#bindings.get(numberOf(args[0]));
    if (binding) binding.references++;
  }

  /** DirectDraw counts the references of each interface apart, so a pointer that the program still holds lives on. */
  release({ args, result, number }: Call): void {
    const pointer = numberOf(args[0]);
    const binding = this.#bindings.get(pointer);
    if (!binding || number < binding.since) return;
    binding.references--;
    if (result !== 0) return;
    this.#unbind(pointer);
    const pointers = this.#families.get(binding.object)?.pointers ?? [];
    const isHeld = [...pointers].some((other) => {
      const { object, references } = this.#bindings.get(other) as Binding;
      return object === binding.object && references > 0;
    });
    if (!isHeld) for (const other of pointers) this.#unbind(other);
  }

  #unbind(pointer: number): void {
    const binding = this.#bindings.get(pointer);
    const family = binding && this.#families.get(ownerOf(binding.object));
    if (!binding || !family) return;
    this.#bindings.delete(pointer);
    family.pointers.delete(pointer);
    if (family.pointers.size > 0) return;
    this.#families.delete(ownerOf(binding.object));
    this.#liveBytes -= family.bytes;
  }
}

function ownerOf(object: object): object {
  return object instanceof DirectDrawSurface ? object.top : object;
}

function bytesOf(object: object): number {
  if (object instanceof VertexBuffer) return object.byteLength;
  if (!(object instanceof DirectDrawSurface) || !object.holdsTexels) return 0;
  // A surface in the display's format may turn out to have up to four bytes a texel.
  return object.levels.reduce((sum, level) => sum + (level.byteLength || 4 * level.width * level.height), 0);
}
