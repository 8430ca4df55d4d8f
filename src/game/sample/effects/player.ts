import { clamp, lerp, type Mat4, pow, type Vec3 } from '../../../core/math.ts';
import type { Channel, Curve, Span } from '../../formats/fxid.ts';
import type { Material } from '../../mission/materials.ts';
import type { PointLight } from '../sample-schema.ts';

/** One update of one effect, which all its commands share. */
export interface Tick {
  /** 0 to 1; −1 when the effect is off. */
  readonly phase: number;
  readonly seconds: number;
  readonly deltaSeconds: number;
  /** From the effect's space to the world. */
  readonly matrix: Mat4;
}

/** A triangle or quad in the world. */
export interface Facet {
  /** Tells it from the command's other facets. */
  readonly name: string;
  readonly corners: readonly Vec3[];
  readonly uvs: number[];
  readonly material: Material;
  readonly materialPhase: number;
  readonly opacity: number;
}

/** One command of one effect. Only `update` changes anything. */
export interface Player {
  update?(tick: Tick): void;
  facets?(tick: Tick, eye: Vec3): Facet[];
  light?(): Omit<PointLight, 'owner' | 'paintsDisc'> | null;
}

export function isWithin({ from, to }: Span<number>, phase: number): boolean {
  return phase >= 0 && from <= phase && phase <= to;
}

/** `ifEmpty` is the answer for a window of no width. */
export function progressIn({ from, to }: Span<number>, phase: number, ifEmpty: number = 0): number {
  return to > from ? (phase - from) / (to - from) : ifEmpty;
}

const eased = (x: number, exponent: number): number => (exponent === 1 ? x : pow(x, exponent));

export function between({ from, to }: Span<readonly number[]>, x: number): number[] {
  return from.map((value, i) => lerp(value, to[i], x));
}

export function curveAt({ from, to, exponent }: Curve<number>, x: number): number {
  return lerp(from, to, eased(x, exponent));
}

export function opacityAt(curve: Curve<number>, x: number): number {
  return clamp(curveAt(curve, x), 0, 1);
}

export function vectorAt({ from, to, exponent }: Curve<Vec3> | Channel, x: number, noise: Vec3 = [0, 0, 0]): Vec3 {
  return from.map((value, i) => lerp(value, to[i] + noise[i], eased(x, exponent[i])));
}
