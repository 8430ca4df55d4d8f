import { unzipSync } from 'fflate';
import * as z from 'zod';
import { remember } from '../core/collections.ts';
import { InputError, messageOf } from '../core/errors.ts';
import { hashOf } from '../core/hash.ts';
import { decodeJson, validate } from '../core/json.ts';
import { checkLimit } from '../core/limits.ts';
import { BUNDLE_SCHEMA, bufferEntry, DUMP_ENTRY, MANIFEST_ENTRY, textureEntry } from './bundle.ts';
import type { DescribedFrame } from './dump.ts';
import type { FrameDump } from './dump-schema.ts';
import { frameOfDump } from './frame-of-dump.ts';
import { textureSide } from './state-schemas.ts';
import { createTexture, mostLevels, type Texture, texelCount } from './texture.ts';

const manifestSchema = z.object({
  schema: z.literal(BUNDLE_SCHEMA),
  dump: z.string(),
  textures: z.record(
    z.string(),
    z
      .object({ width: textureSide, height: textureSide, levelCount: z.int().min(1) })
      .refine(({ width, height, levelCount }) => levelCount <= mostLevels(width, height), 'too many levels'),
  ),
});

/** Reads a bundle of this or any earlier release. Every entry is checked against the hash that names it. */
export function readFrameBundle<Stored extends FrameDump>(
  bytes: Uint8Array,
  fileName: string,
  parseDump: (bytes: Uint8Array, where: string) => Stored,
): DescribedFrame & { readonly dump: Stored } {
  const entries = unzip(bytes, fileName);
  const where = (name: string): string => `${fileName} entry ${name}`;
  const altered = (name: string): InputError =>
    new InputError(`${where(name)}: damaged or altered; it does not match its hash`);
  const entry = (name: string, hash?: string): Uint8Array => {
    if (!Object.hasOwn(entries, name)) throw new InputError(`${where(name)}: missing`);
    if (hash !== undefined && hashOf(entries[name]) !== hash) throw altered(name);
    return entries[name];
  };

  if (!Object.hasOwn(entries, MANIFEST_ENTRY)) {
    throw new InputError(
      `${where(MANIFEST_ENTRY)}: missing, so this is no bundle; if it is an archive, unpack it first`,
    );
  }
  const manifestName = where(MANIFEST_ENTRY);
  const manifest = validate(manifestSchema, decodeJson(entry(MANIFEST_ENTRY), manifestName), manifestName);
  const dump = parseDump(entry(DUMP_ENTRY, manifest.dump), where(DUMP_ENTRY));
  const buffers = new Map<string, ArrayBuffer>();
  const textures = new Map<string, Texture>();
  const namedTextures = new Map<string, Texture>();
  const readTexture = (name: string, hash: string): Texture => {
    const size = manifest.textures[hash];
    if (!size) throw new InputError(`${where(MANIFEST_ENTRY)}: it does not list ${textureEntry(hash)}`);
    const texture = createTexture({ name, ...size, texels: new Uint8Array(entry(textureEntry(hash))) });
    const isWhole = texture.texels.length === 4 * texelCount(size.width, size.height, size.levelCount);
    if (!isWhole || texture.hash !== hash) throw altered(textureEntry(hash));
    return texture;
  };

  const described = frameOfDump(dump, where(DUMP_ENTRY), {
    buffer: (hash) => remember(buffers, hash, () => new Uint8Array(entry(bufferEntry(hash), hash)).buffer),
    texture: (name, hash) =>
      remember(namedTextures, hash + name, () => ({
        ...remember(textures, hash, () => readTexture(name, hash)),
        name,
      })),
  });
  return { ...described, dump };
}

function unzip(bytes: Uint8Array, fileName: string): Record<string, Uint8Array> {
  let current = '';
  let total = 0;
  try {
    return unzipSync(bytes, {
      filter({ name, size, originalSize }) {
        current = name;
        total += Math.max(size, originalSize);
        checkLimit('bundleBytes', total, `${fileName} entry ${name}: the unpacked size in bytes`);
        return true;
      },
    });
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${fileName}${current && ` entry ${current}`}: damaged, or not a bundle (${messageOf(error)})`,
    );
  }
}
