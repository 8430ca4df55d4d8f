import { column, f32, lerp, transformPoint, vec3 } from '../../../core/math.ts';
import type { LightCommand } from '../../formats/fxid.ts';
import type { EffectRandom } from '../random.ts';
import type { PointLight } from '../sample-schema.ts';
import { between, isWithin, type Player, progressIn } from './player.ts';

const LEAST_RANGE = 0.01;

/**
 * All lights share two random generators. Like the game, each update takes five numbers, even while the light is off,
 * and takes red's from the second generator.
 */
export function lightPlayer(command: LightCommand, [shared, forRed]: readonly EffectRandom[]): Player {
  const { window, colorJitter, attenuation } = command;
  let light: Omit<PointLight, 'owner' | 'paintsDisc'> | null = null;
  return {
    update({ phase, matrix }) {
      const [redJitter, greenJitter, blueJitter, alphaJitter] = colorJitter;
      shared.noise(alphaJitter);
      const blue = shared.noise(blueJitter);
      const green = shared.noise(greenJitter);
      const noise = [forRed.noise(redJitter), green, blue];
      const rangeNoise = shared.noise(command.rangeJitter);
      light = null;
      if (!isWithin(window, phase) || window.from === window.to) return;

      const progress = progressIn(window, phase);
      const scale = vec3.distance(transformPoint(matrix, between(command.direction, progress)), column(matrix, 3));
      const range = f32((lerp(command.range.from, command.range.to, progress) + rangeNoise) * scale);
      const color = between(command.color, progress);
      light = {
        position: transformPoint(matrix, between(command.position, progress)).map(f32),
        color: noise.map((value, channel) => f32(color[channel] + value)),
        range: range > 0 ? range : LEAST_RANGE,
        attenuation,
      };
    },
    light: () => light,
  };
}

/** How much of a light arrives: a polynomial in the range that is left, not Direct3D's reciprocal. */
export function lightWeight(
  { range, attenuation }: Pick<PointLight, 'range' | 'attenuation'>,
  distance: number,
): number {
  const left = (range - distance) / range;
  return Math.max(0, attenuation[0] + attenuation[1] * left + attenuation[2] * left * left);
}
