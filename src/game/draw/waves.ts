import { remember } from '../../core/collections.ts';
import { createTexture, type Texture } from '../../frame/texture.ts';
import { GAME_PI } from '../sample/atmosphere.ts';

// Measured in the game.
const WAVE_HEIGHT = 64;
export const WAVE_PERIOD_MS = 10_000;
const WAVE_TURN = 4 * GAME_PI;

const waveMaps = new Map<number, Texture>();

/** The bump map of all water: signed du in red and dv in green. */
export function waveMap(side: number): Texture {
  return remember(waveMaps, side, () => {
    const texels = new Int8Array(4 * side * side);
    for (let texel = 0; texel < side * side; texel++) {
      const angle = (((texel % side) + Math.floor(texel / side)) / side - 1) * WAVE_TURN;
      texels[4 * texel] = Math.round(WAVE_HEIGHT * Math.cos(angle));
      texels[4 * texel + 1] = Math.round(WAVE_HEIGHT * Math.sin(angle));
    }
    return createTexture({
      name: 'waves',
      width: side,
      height: side,
      levelCount: 1,
      texels: new Uint8Array(texels.buffer),
    });
  });
}

export function wavePhase(waterMs: number): number {
  return (waterMs % WAVE_PERIOD_MS) / WAVE_PERIOD_MS;
}
