/** The Microsoft C runtime's `rand`, which the game uses for weather, shadow pages and random material phases. */
export class CrtRandom {
  state: number;

  constructor(seed: number) {
    this.state = seed >>> 0;
  }

  /** 0 to 32767. */
  next(): number {
    this.state = (Math.imul(this.state, 214013) + 2531011) >>> 0;
    return (this.state >>> 16) & 32767;
  }

  /** 0 up to but not including 1. */
  unit(): number {
    return this.next() / 32768;
  }
}

/** The generator of the game's effects. A state of 0 never changes. */
export class EffectRandom {
  state: number;

  constructor(seed: number) {
    this.state = seed >>> 0;
  }

  /** The game seeds from the clock. Here a stream's name does, through FNV-1a, so that each effect has its own. */
  static named(name: string): EffectRandom {
    let hash = 0x811c9dc5;
    for (let i = 0; i < name.length; i++) hash = Math.imul(hash ^ name.charCodeAt(i), 0x01000193);
    return new EffectRandom(hash || 1);
  }

  unit(): number {
    const low = ((this.state << 1) ^ (this.state >>> 16)) & 0xffff;
    const high = (this.state >>> 17) ^ low;
    this.state = ((high << 16) | low) >>> 0;
    return high / 65536;
  }

  /** Up to half of `width` either way. A width of 0 still takes a number from the generator. */
  noise(width: number): number {
    return (this.unit() - 0.5) * width;
  }

  /** Drawn in the order z, y, x; z may come from another stream. */
  noise3(widths: readonly number[], zStream: EffectRandom = this): number[] {
    const z = zStream.noise(widths[2]);
    const y = this.noise(widths[1]);
    return [this.noise(widths[0]), y, z];
  }
}
