import { ByteWriter } from './byte-writer.ts';
import type { NresEntryInput } from './nres.ts';

/** Colours are 0xRRGGBB. By default a phase is white, lit, opaque, matt and untextured. */
export interface PhaseInput {
  readonly texture?: string;
  readonly page?: number;
  /** Self-light. */
  readonly ambient?: number;
  readonly diffuse?: number;
  readonly specular?: number;
  readonly emissive?: number;
  readonly power?: number;
  /** Per cent. */
  readonly opacity?: number;
}

export const AnimationMode = { Loop: 0, PingPong: 1, Once: 2, Random: 3 } as const;

/** The groups of a phase that are blended between keys; the others step. */
export const Blended = { Ambient: 1, Diffuse: 2, Specular: 4, Emissive: 8, Opacity: 16 } as const;

interface AnimationInput {
  readonly mode?: number;
  readonly mask?: number;
  readonly keys: readonly (readonly [phase: number, endMs: number])[];
}

export const Category = { Opaque: 0, Alpha: 1, Add: 2, Multiply: 3, MultiplyTwice: 4 } as const;

export interface MaterialInput {
  /** Default: one default phase. */
  readonly phases?: readonly PhaseInput[];
  /** Default: one block that holds phase 0. */
  readonly blocks?: readonly AnimationInput[];
  readonly category?: number;
  /** The textures' alpha holds surface detail, and they load opaque. */
  readonly bumpCapable?: boolean;
  /** Default 6, the shipped one. */
  readonly version?: number;
}

/** A whole entry of `Material.lib`, since flags and version live in the directory. */
export function mat0Entry(name: string, material: MaterialInput = {}): NresEntryInput {
  const { phases = [{}], blocks = [{ keys: [[0, 0]] }], category = 0, bumpCapable = false, version = 6 } = material;
  const out = new ByteWriter().u16(phases.length, blocks.length);
  // How units move on this ground: no surface id, full speed, no damage.
  if (version >= 2) out.u8(255, 255);
  if (version >= 3) out.f32(1);
  if (version >= 4) out.f32(0);
  for (const phase of phases) writePhase(out, phase);
  for (const { mode = 0, mask = 0, keys } of blocks) {
    out.u32(mode | (mask << 3)).u16(keys.length, ...keys.flatMap((key) => [...key, 0]));
  }
  return { name, type: 'MAT0', data: out.finish(), attr1: (category << 2) | (bumpCapable ? 2 : 0), attr2: version };
}

function writePhase(out: ByteWriter, phase: PhaseInput): void {
  const { ambient = 0, diffuse = 0xffffff, specular = 0, emissive = 0, opacity = 100, power = 0, page = -1 } = phase;
  const rgb = (colour: number): number[] => [colour >> 16, colour >> 8, colour];
  out.u8(...rgb(ambient), opacity, ...rgb(diffuse), 255, ...rgb(specular), 255, ...rgb(emissive), 255, power, page);
  out.name(phase.texture ?? '', 16);
}
