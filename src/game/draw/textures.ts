import { remember } from '../../core/collections.ts';
import type { Stage } from '../../frame/frame.ts';
import { createTexture, levelSide, type Texture, texelCount } from '../../frame/texture.ts';
import { foldCase } from '../formats/names.ts';
import type { Mission } from '../mission/mission.ts';
import type { Rules } from '../rules.ts';
import type { MaterialSample } from '../sample/sample-schema.ts';

/** How many of its largest levels a texture loses. The modes were read from the game; what selects one is unknown. */
export function skippedLevels(
  { width, height, levelCount }: Omit<Texture, 'name' | 'texels' | 'hash'>,
  mode: Rules['mip-skip'],
): number {
  const wanted = {
    none: 0,
    large: Number(width >= 256 || height >= 256),
    one: 1,
    small: width > 128 && height > 128 ? 2 : Number(width === 128 || height === 128),
  }[mode];
  return Math.min(wanted, levelCount - 1);
}

function withoutLevels(texture: Texture, count: number): Texture {
  if (count === 0) return texture;
  const { name, width, height, levelCount, texels } = texture;
  return createTexture({
    name,
    width: levelSide(width, count),
    height: levelSide(height, count),
    levelCount: levelCount - count,
    texels: texels.subarray(4 * texelCount(width, height, count)),
  });
}

/** Equal stages are one object, so that the dump and the device work each out once. */
const stages = new WeakMap<Texture, { rules: Pick<Rules, 'mip-skip' | 'texture-filter'>; stage: Stage }>();

/** One of the game's own textures, as the rules have it loaded and filtered. */
export function textureStage(texture: Texture, rules: Rules): Stage {
  const known = stages.get(texture);
  const { 'mip-skip': skip, 'texture-filter': filter } = rules;
  if (known?.rules['mip-skip'] === skip && known.rules['texture-filter'] === filter) return known.stage;
  const stage = { texture: withoutLevels(texture, skippedLevels(texture, skip)), filter, address: 'repeat' } as const;
  stages.set(texture, { rules, stage });
  return stage;
}

const phaseTextures = new WeakMap<MaterialSample, Texture>();

/** The texture that a sampled phase selects. */
export function stageOf({ materials }: Pick<Mission, 'materials'>, sample: MaterialSample, rules: Rules): Stage {
  const texture = remember(phaseTextures, sample, () => {
    const phase = materials.get(foldCase(sample.material))?.phases[sample.phase];
    if (!phase) throw new Error(`the mission has no phase ${sample.phase} of material ${sample.material}`);
    return phase.texture;
  });
  return textureStage(texture, rules);
}
