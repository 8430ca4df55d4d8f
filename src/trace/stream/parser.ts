import { InputError } from '../../core/errors.ts';
import { checkLimit, LIMITS } from '../../core/limits.ts';
import { refuseOtherApi } from './api-names.ts';
import { BrokenStream } from './pieces.ts';
import { type Call, type CallValue, Struct, type StructLayout } from './values.ts';

const FORMAT_VERSION = 6;
/** A first byte above this is more likely text than a future version. */
const LAST_LIKELY_VERSION = 8;
/** Both are several times what any call of Direct3D 7 has, so more is damage. */
const MAX_NESTING = 16;
const MAX_ARGUMENTS = 64;

const Event = { Enter: 0, Leave: 1 } as const;
const EventDetail = { End: 0, Argument: 1, Result: 2, Backtrace: 4, Flags: 5 } as const;
const Tag = {
  Null: 0,
  False: 1,
  True: 2,
  Negative: 3,
  Unsigned: 4,
  Float: 5,
  Double: 6,
  Text: 7,
  Blob: 8,
  Enum: 9,
  Bitmask: 10,
  Array: 11,
  Struct: 12,
  Pointer: 13,
  ShownAndReal: 14,
  WideText: 15,
} as const;

/** Thrown where the bytes at hand end inside an event, which is then read again from its start. */
const NEEDS_MORE = Symbol('needs more bytes');

/** A signature's body is in the stream only where its id first occurs. */
type Signatures<Body> = Map<number, { readonly body: Body; readonly definedAt: number }>;

interface CallLayout {
  readonly name: string;
  readonly argumentCount: number;
}

interface OpenCall extends Call {
  nextNumber: number;
  args: CallValue[];
  result: CallValue;
  /** What its beginning takes in the stream. */
  bytes: number;
}

/** Turns the unpacked stream of apitrace, given in pieces of any size, into calls. */
export class CallParser {
  hasHeader = false;
  readonly #fileName: string;
  /** Gives true to stop. */
  readonly #onCall: (call: Call) => boolean;

  #bytes: Uint8Array = new Uint8Array();
  #view: DataView = new DataView(this.#bytes.buffer);
  #at = 0;
  /** Where `#bytes` starts in the stream. */
  #offset = 0;
  #waiting: Uint8Array[] = [];
  #missingBytes = 0;
  /** Where the bytes that were asked for and not there would have ended. */
  #wantedEnd = 0;

  #callCount = 0;
  /** The call that returns next is nearly always the last. */
  readonly #open: OpenCall[] = [];
  #openBytes = 0;
  #valueCount = 0;
  #signatureBytes = 0;
  readonly #calls: Signatures<CallLayout> = new Map();
  readonly #structs: Signatures<StructLayout> = new Map();
  readonly #enums: Signatures<unknown> = new Map();
  readonly #bitmasks: Signatures<unknown> = new Map();
  readonly #stackFrames: Signatures<unknown> = new Map();

  constructor(fileName: string, onCall: (call: Call) => boolean) {
    this.#fileName = fileName;
    this.#onCall = onCall;
  }

  /** Gives true once `onCall` has asked to stop. */
  push(piece: Uint8Array): boolean {
    this.#waiting.push(piece);
    this.#missingBytes -= piece.length;
    return this.#missingBytes <= 0 && this.flush();
  }

  /** Reads every whole event of the pieces so far. */
  flush(): boolean {
    this.#offset += this.#at;
    const { buffer, byteOffset, length } = Buffer.concat([this.#bytes.subarray(this.#at), ...this.#waiting]);
    this.#bytes = new Uint8Array(buffer, byteOffset, length);
    this.#view = new DataView(buffer, byteOffset, length);
    this.#waiting = [];
    this.#missingBytes = 0;
    this.#at = 0;
    while (this.#at < this.#bytes.length) {
      const start = this.#at;
      let call: Call | undefined;
      try {
        call = this.hasHeader ? this.#event() : this.#header();
      } catch (error) {
        this.#at = start;
        if (error !== NEEDS_MORE) throw error;
        this.#check('recordingCallBytes', this.#wantedEnd - start + this.#openBytes, 'the size of a call in bytes');
        // Waiting for twice as much keeps a long event from being read again for each piece.
        this.#missingBytes = Math.max(this.#wantedEnd - this.#bytes.length, this.#bytes.length - start);
        return false;
      }
      if (call && this.#onCall(call)) return true;
    }
    return false;
  }

  /** After the last `flush`: whether the stream ended inside an event or a call. */
  get isInsideCall(): boolean {
    return this.#at < this.#bytes.length || this.#open.length > 0;
  }

  #check(limit: keyof typeof LIMITS, value: number, what: string): void {
    if (value <= LIMITS[limit]) return;
    // Before a header has been seen, this is only some other file's bytes.
    if (!this.hasHeader) throw new BrokenStream('damaged');
    checkLimit(limit, value, `${this.#fileName}, call ${this.#callCount}: ${what}`);
  }

  #header(): undefined {
    const version = this.#number();
    if (version === 0 || version > LAST_LIKELY_VERSION) throw new BrokenStream('damaged');
    if (version < FORMAT_VERSION) refuseOtherApi(this.#firstCallName(version), this.#fileName);
    if (version !== FORMAT_VERSION) {
      const remedy =
        version < FORMAT_VERSION ? 'Record again with a newer apitrace' : 'Look for a newer fparkan-render';
      throw new InputError(
        `${this.#fileName}: a recording in version ${version} of apitrace's format; only version ${FORMAT_VERSION} can be read. ${remedy}`,
      );
    }
    this.#number();
    // The properties hold the user's paths, and nothing that a frame needs.
    while (this.#string().length > 0) this.#string();
    this.hasHeader = true;
  }

  /** An earlier format has no more to its header than the version, and names a call's thread from version 4 on. */
  #firstCallName(version: number): string {
    if (this.#at === this.#bytes.length || this.#byte() !== Event.Enter) return '';
    if (version >= 4) this.#number();
    this.#number();
    return this.#name();
  }

  #event(): Call | undefined {
    const start = this.#at;
    this.#valueCount = 0;
    const event = this.#byte();
    if (event === Event.Enter) {
      this.#number();
      const { name, argumentCount } = this.#signature(this.#calls, this.#callBody);
      const args: CallValue[] = new Array(argumentCount);
      const call: OpenCall = { number: this.#callCount, nextNumber: 0, name, args, result: null, bytes: 0 };
      this.#details(call);
      call.bytes = this.#at - start;
      this.#open.push(call);
      this.#openBytes += call.bytes;
      if (this.#openBytes > LIMITS.recordingCallBytes || this.#open.length > LIMITS.recordingOpenCalls) {
        this.#check('recordingCallBytes', this.#openBytes, 'the size of a call in bytes');
        this.#check('recordingOpenCalls', this.#open.length, 'the number of calls that have not returned');
      }
      this.#callCount++;
      return undefined;
    }
    const number = event === Event.Leave ? this.#number() : -1;
    let place = this.#open.length - 1;
    while (place >= 0 && this.#open[place].number !== number) place--;
    if (place < 0) throw new BrokenStream('damaged');
    const call = this.#open[place];
    this.#details(call);
    this.#open[place] = this.#open[this.#open.length - 1];
    this.#open.pop();
    this.#openBytes -= call.bytes;
    call.nextNumber = this.#callCount;
    return call;
  }

  #details(call: OpenCall): void {
    for (let detail = this.#byte(); detail !== EventDetail.End; detail = this.#byte()) {
      if (detail === EventDetail.Argument) {
        const index = this.#number();
        if (index >= MAX_ARGUMENTS) throw new BrokenStream('damaged');
        call.args[index] = this.#value(0);
      } else if (detail === EventDetail.Result) call.result = this.#value(0);
      else if (detail === EventDetail.Flags) this.#number();
      else if (detail === EventDetail.Backtrace)
        this.#repeat(() => this.#signature(this.#stackFrames, this.#frameBody));
      else throw new BrokenStream('damaged');
    }
  }

  #value(depth: number): CallValue {
    if (depth > MAX_NESTING) throw new BrokenStream('damaged');
    switch (this.#byte()) {
      case Tag.Unsigned:
      case Tag.Pointer:
        return this.#number();
      case Tag.Float:
        return this.#view.getFloat32(this.#take(4), true);
      case Tag.Enum:
        this.#signature(this.#enums, this.#enumBody);
        return this.#value(depth + 1);
      case Tag.Bitmask:
        this.#signature(this.#bitmasks, this.#bitmaskBody);
        return this.#number();
      case Tag.Array:
        return this.#values(this.#number(), depth);
      case Tag.Struct: {
        const layout = this.#signature(this.#structs, this.#structBody);
        return new Struct(layout, this.#values(layout.memberCount, depth));
      }
      case Tag.Blob:
        return this.#string();
      case Tag.Null:
        return null;
      case Tag.False:
        return 0;
      case Tag.True:
        return 1;
      case Tag.Negative:
        return 0 - this.#number();
      case Tag.Double:
        return this.#view.getFloat64(this.#take(8), true);
      case Tag.ShownAndReal:
        return this.#values(2, depth)[1];
      case Tag.Text:
        this.#string();
        return null;
      case Tag.WideText:
        this.#repeat(() => this.#number());
        return null;
      default:
        throw new BrokenStream('damaged');
    }
  }

  #values(count: number, depth: number): CallValue[] {
    this.#countValues(count);
    const values: CallValue[] = new Array(count);
    for (let i = 0; i < count; i++) values[i] = this.#value(depth + 1);
    return values;
  }

  #countValues(count: number): void {
    this.#valueCount += count;
    if (this.#valueCount <= LIMITS.recordingCallValues) return;
    this.#check('recordingCallValues', this.#valueCount, 'the number of values in a call');
  }

  #signature<Body>(signatures: Signatures<Body>, readBody: () => Body): Body {
    const id = this.#number();
    const known = signatures.get(id);
    const definedAt = this.#offset + this.#at;
    // An event that is read again meets the body again.
    if (known && known.definedAt !== definedAt) return known.body;
    const body = readBody();
    if (!known) this.#signatureBytes += this.#offset + this.#at - definedAt;
    this.#check('recordingNameBytes', this.#signatureBytes, 'the size of all names in bytes');
    signatures.set(id, { body, definedAt });
    return body;
  }

  readonly #callBody = (): CallLayout => {
    const name = this.#name();
    const argumentCount = this.#repeat(() => this.#string());
    return { name, argumentCount: Math.min(argumentCount, MAX_ARGUMENTS) };
  };

  readonly #structBody = (): StructLayout => {
    this.#string();
    const places = new Map<string, number>();
    const unionPlaces: number[] = [];
    let place = 0;
    const memberCount = this.#repeat(() => {
      const name = this.#name();
      if (name === '') unionPlaces.push(place++);
      else places.set(name, place++);
    });
    return { places, unionPlaces, memberCount };
  };

  readonly #enumBody = (): unknown =>
    this.#repeat(() => {
      this.#string();
      const tag = this.#byte();
      if (tag !== Tag.Unsigned && tag !== Tag.Negative) throw new BrokenStream('damaged');
      this.#number();
    });

  readonly #bitmaskBody = (): unknown =>
    this.#repeat(() => {
      this.#string();
      this.#number();
    });

  /** Module, function and file are text; line and offset are numbers. */
  readonly #frameBody = (): void => {
    for (let field = this.#byte(); field !== 0; field = this.#byte()) {
      if (field > 5) throw new BrokenStream('damaged');
      if (field <= 3) this.#string();
      else this.#number();
    }
  };

  /** Reads a list, and gives its length. */
  #repeat(readItem: () => unknown): number {
    const count = this.#number();
    this.#countValues(count);
    for (let i = 0; i < count; i++) readItem();
    return count;
  }

  #name(): string {
    return Buffer.from(this.#string()).toString('latin1');
  }

  #string(): Uint8Array {
    return this.#bytes.subarray(this.#take(this.#number()), this.#at);
  }

  /** LEB128. A double holds every address of a process exactly. */
  #number(): number {
    let value = 0;
    for (let shift = 0; shift < 28; shift += 7) {
      const byte = this.#byte();
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
    for (let scale = 2 ** 28; scale < 2 ** 64; scale *= 128) {
      const byte = this.#byte();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
    throw new BrokenStream('damaged');
  }

  #byte(): number {
    return this.#bytes[this.#take(1)];
  }

  /** Steps over `length` bytes, and gives where they start. */
  #take(length: number): number {
    const start = this.#at;
    if (start + length > this.#bytes.length) {
      this.#wantedEnd = start + length;
      throw NEEDS_MORE;
    }
    this.#at = start + length;
    return start;
  }
}
