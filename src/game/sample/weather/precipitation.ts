import { f32, roundHalfEven, tan, type Vec3 } from '../../../core/math.ts';
import type { Size } from '../../../image/picture.ts';
import { type Camera, USUAL_FOV } from '../../camera/camera.ts';
import type { CrtRandom } from '../random.ts';
import type { Precipitation } from '../sample-schema.ts';

/** World units a second. Read from the game. */
export const FALL_VELOCITY = { rain: [0.5, 0, -60], snow: [0.5, 0, -4] } as const;

/** The box of particles reaches from 2 to 50 units ahead of the eye. */
export const BOX_NEAR = 2;
export const BOX_DEPTH = 48;
const BOX_FAR = BOX_NEAR + BOX_DEPTH;
const MOST_PARTICLES = 1000;

/** Half the box's width and height. The game scales the angle, not its tangent, by the aspect. */
function halfExtents(fov: number, { width, height }: Size): number[] {
  return [fov / 2, (fov * height) / width / 2].map((angle) => Math.abs(BOX_FAR * tan(angle)));
}

/** The full count fills the box of a 4:3 view at the game's usual field of view. */
export function particleCount(intensity: number, fov: number, size: Size): number {
  const [x, y] = halfExtents(fov, size);
  const [fullX, fullY] = halfExtents(USUAL_FOV, { width: 4, height: 3 });
  return roundHalfEven(MOST_PARTICLES * intensity * Math.min(1, (x * y) / (fullX * fullY)));
}

export interface FallStep {
  readonly camera: Camera;
  readonly size: Size;
  readonly intensity: number;
  readonly deltaSeconds: number;
}

/** Rain or snow: points of the world, kept in a box that follows the camera. */
export class FallingParticles {
  readonly #velocity: readonly number[];
  readonly #particles: { head: Vec3; tail: Vec3 }[] = [];

  constructor(velocity: readonly number[]) {
    this.#velocity = velocity;
  }

  step({ camera, size, intensity, deltaSeconds }: FallStep, random: CrtRandom): void {
    const { eye, forward, right, up } = camera;
    const [halfWidth, halfHeight] = halfExtents(camera.fov, size);
    const low = [BOX_NEAR, -halfWidth, -halfHeight];
    const extent = [BOX_DEPTH, 2 * halfWidth, 2 * halfHeight];
    const toWorld = ([f, r, u]: Vec3): Vec3 => eye.map((value, i) => value + f * forward[i] + r * right[i] + u * up[i]);
    const along = (axis: Vec3, [x, y, z]: Vec3): number =>
      (x - eye[0]) * axis[0] + (y - eye[1]) * axis[1] + (z - eye[2]) * axis[2];

    const count = particleCount(intensity, camera.fov, size);
    this.#particles.splice(count);
    while (this.#particles.length < count) {
      const head = toWorld(low.map((value, i) => value + random.unit() * extent[i]));
      this.#particles.push({ head, tail: head });
    }
    for (const particle of this.#particles) {
      if (deltaSeconds > 0) {
        particle.tail = particle.head;
        particle.head = particle.head.map((value, i) => value + this.#velocity[i] * deltaSeconds);
      }
      const local = [along(forward, particle.head), along(right, particle.head), along(up, particle.head)];
      const wraps = local.map((value, i) => Math.floor((value - low[i]) / extent[i]));
      if (wraps.every((wrap) => wrap === 0)) continue;
      particle.head = toWorld(local.map((value, i) => value - wraps[i] * extent[i]));
      particle.tail = particle.head;
    }
  }

  get positions(): Precipitation {
    return {
      heads: this.#particles.flatMap(({ head }) => head).map(f32),
      tails: this.#particles.flatMap(({ tail }) => tail).map(f32),
    };
  }
}
