import { createTexture, type Texture } from '../../frame/texture.ts';
import { GAME_PI } from '../sample/atmosphere.ts';

// Measured in the game.
const WAVE_SIDE = 128;
const WAVE_HEIGHT = 64;
const WAVE_PERIOD_MS = 10_000;
const WAVE_TURN = 4 * GAME_PI;

let waves: Texture | undefined;

/** The bump map of all water: signed du in red and dv in green. */
export function waveMap(): Texture {
  waves ??= drawWaves();
  return waves;
}

export function wavePhase(waterMs: number): number {
  return (waterMs % WAVE_PERIOD_MS) / WAVE_PERIOD_MS;
}

function drawWaves(): Texture {
  const texels = new Int8Array(4 * WAVE_SIDE * WAVE_SIDE);
  for (let texel = 0; texel < WAVE_SIDE * WAVE_SIDE; texel++) {
    const angle = (((texel % WAVE_SIDE) + Math.floor(texel / WAVE_SIDE)) / WAVE_SIDE - 1) * WAVE_TURN;
    texels[4 * texel] = Math.round(WAVE_HEIGHT * Math.cos(angle));
    texels[4 * texel + 1] = Math.round(WAVE_HEIGHT * Math.sin(angle));
  }
  return createTexture({
    name: 'waves',
    width: WAVE_SIDE,
    height: WAVE_SIDE,
    levelCount: 1,
    texels: new Uint8Array(texels.buffer),
  });
}
