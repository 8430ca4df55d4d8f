import { f32, type Rgb } from '../../core/math.ts';
import { ByteReader, type OnOddity } from './byte-reader.ts';

const MOST_CATEGORY = 4;
const BUMP_CAPABLE_SKIN = 2;

export const AnimationMode = { Loop: 0, PingPong: 1, Once: 2, Random: 3 } as const;
/** The coefficients that blend between two keys. All others step. */
export const BlendMask = { Ambient: 1, Diffuse: 2, Specular: 4, Opacity: 16 } as const;

export interface MaterialPhase {
  /** Self-light: no light multiplies it. */
  readonly ambient: Rgb;
  readonly opacity: number;
  readonly diffuse: Rgb;
  readonly specular: Rgb;
  readonly power: number;
  /** A rectangle of the texture; −1 is all of it. */
  readonly page: number;
  /** Empty when untextured. */
  readonly texture: string;
}

export interface AnimationBlock {
  readonly mode: number;
  readonly mask: number;
  readonly keys: readonly { readonly phase: number; readonly endMs: number }[];
}

export interface Mat0 {
  readonly category: number;
  /** The alpha of such a material's textures holds surface detail, and the game loads them without it. */
  readonly opaqueTextures: boolean;
  readonly phases: readonly MaterialPhase[];
  readonly blocks: readonly AnimationBlock[];
}

/** The payload has no header of its own: flags and version stand in the archive's directory. */
export function parseMat0(
  bytes: Uint8Array,
  where: string,
  onOddity: OnOddity | undefined,
  { attr1: flags, attr2: version }: { attr1: number; attr2: number },
): Mat0 {
  const reader = new ByteReader(bytes, where);
  const category = (flags >> 2) & 15;
  if (category > MOST_CATEGORY) throw reader.error(`the category is ${category}; expected 0 to ${MOST_CATEGORY}`);
  const phaseCount = reader.u16();
  const blockCount = reader.u16();
  if (phaseCount === 0) throw reader.error('the material has no phase', 0);
  // Ground surface, speed factor and damage: gameplay only.
  reader.skip((version >= 2 ? 2 : 0) + (version >= 3 ? 4 : 0) + (version >= 4 ? 4 : 0));

  const phases = reader.repeat(phaseCount, () => readPhase(reader));
  const blocks = reader.repeat(blockCount, () => readBlock(reader, phaseCount));
  reader.expectEnd(onOddity);
  return { category, opaqueTextures: (flags & BUMP_CAPABLE_SKIN) !== 0, phases, blocks };
}

function readPhase(reader: ByteReader): MaterialPhase {
  const rgb = (): Rgb => reader.repeat(3, () => f32(reader.u8() / 255));
  const ambient = rgb();
  // In double precision 100 would come out just under 1, and every surface would be transparent.
  const opacity = f32(reader.u8() * f32(0.01));
  const diffuse = rgb();
  reader.skip(1);
  const specular = rgb();
  reader.skip(5);
  const power = reader.u8();
  const page = reader.i8();
  const texture = reader.name(16).trim();
  return { ambient, opacity, diffuse, specular, power, page: texture === '' ? -1 : page, texture };
}

function readBlock(reader: ByteReader, phaseCount: number): AnimationBlock {
  const word = reader.u32();
  const keys = reader.repeat(reader.u16(), () => {
    const phase = reader.u16();
    reader.expectRange('phase', phase, 1, phaseCount);
    const endMs = reader.u16();
    reader.skip(2);
    return { phase, endMs };
  });
  return { mode: word & 7, mask: word >>> 3, keys };
}
