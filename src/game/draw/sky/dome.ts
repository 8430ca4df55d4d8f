import { atan2, cos, f32, lerp, mod, roundHalfEven, sin, type Vec3 } from '../../../core/math.ts';
import type { SkyColor, SkyValues } from '../../formats/ske.ts';
import { GAME_PI, mixColors } from '../../sample/atmosphere.ts';
import { float32s } from '../geometry.ts';

const SECTORS = 16;
const RINGS = 5;
const ZENITH_HEIGHT = 10_000;
/** Of the sphere that the dome is a cap of. Its rim is level with the eye. */
export const DOME_RADIUS = f32(ZENITH_HEIGHT / 2 / Math.sin(GAME_PI / 8) ** 2);

/** Vertex 0 is the zenith. Then come the rings 1 to 5 of each sector, clockwise from +Y. */
const PLACES = [
  { sector: 0, ring: 0 },
  ...Array.from({ length: SECTORS * RINGS }, (_, i) => ({ sector: Math.floor(i / RINGS), ring: (i % RINGS) + 1 })),
];

const DIRECTIONS = PLACES.flatMap(({ sector, ring }) => {
  const [azimuth, polar] = [(2 * Math.PI * sector) / SECTORS, ((ring / RINGS) * GAME_PI) / 4];
  return [sin(polar) * sin(azimuth), sin(polar) * cos(azimuth), cos(polar)];
});

function sectorIndices(sector: number): number[] {
  const [a, b] = [sector, (sector + 1) % SECTORS].map((s) => RINGS * s + 1);
  return [0, a, b, ...[0, 1, 2, 3].flatMap((i) => [a + i, a + i + 1, b + i, b + i, a + i + 1, b + i + 1])];
}

export const DOME = {
  positions: float32s(
    DIRECTIONS.map((value, i) => DOME_RADIUS * value + (i % 3 === 2 ? ZENITH_HEIGHT - DOME_RADIUS : 0)),
  ),
  // Stored as bytes at a scale of 127, and read back at one of 128.
  normals: float32s(DIRECTIONS.map((value) => roundHalfEven(127 * value) / 128)),
  indices: Uint16Array.from(Array.from({ length: SECTORS }, (_, sector) => sectorIndices(sector)).flat()),
  vertexCount: PLACES.length,
};

/** Measured in the game. `repeats` is across the dome's radius. */
export const SKY_LAYERS = {
  nebula: { repeats: 1, periodMs: 300_000, rate: f32(3.3333333e-6), scrollsV: true },
  stars: { repeats: 15, periodMs: 100_000, rate: f32(1e-5), scrollsV: true },
  clouds: { repeats: 3, periodMs: 50_000, rate: f32(2e-5), scrollsV: false },
} as const;

/** Worked out from the clock each time, since adding a step for each frame would drift. */
export function domeUv(layer: keyof typeof SKY_LAYERS, vertex: number, skyMs: number): number[] {
  const { repeats, periodMs, rate, scrollsV } = SKY_LAYERS[layer];
  const scroll = f32((skyMs % periodMs) * rate);
  return [scroll, scrollsV ? scroll : 0].map(
    (shift, axis) => (DOME.positions[3 * vertex + axis] / DOME_RADIUS) * repeats + shift,
  );
}

/** The alpha is what uncovers the nebula at night. `glareFloor` whitens the sky when the camera looks into the sun. */
export function domeColor(
  vertex: number,
  values: SkyValues,
  fogColor: readonly number[],
  glareFloor: readonly number[],
): SkyColor {
  const { sector, ring } = PLACES[vertex];
  if (ring === RINGS) return [...fogColor, 255];
  const compassByRing: Record<number, readonly SkyColor[]> = { 2: values.ring2, 3: values.ring3, 4: values.horizon };
  const color = ring in compassByRing ? colorTowards(sector, compassByRing[ring]) : values.zenith;
  return color.map((byte, channel) => (channel < 3 ? Math.max(byte, Math.round(255 * glareFloor[channel])) : byte));
}

function colorTowards(sector: number, compass: readonly SkyColor[]): SkyColor {
  const quarters = sector / (SECTORS / 4);
  const quarter = Math.floor(quarters);
  return mixColors(compass[quarter], compass[(quarter + 1) % 4], quarters - quarter);
}

/** The colour of the horizon straight ahead, in whole degrees of heading. It is the fog colour of the whole frame. */
export function horizonColor(compass: readonly SkyColor[], forward: Vec3): number[] {
  const heading = atan2(forward[0], forward[1]);
  const degrees = roundHalfEven(((heading + GAME_PI) * 180) / GAME_PI);
  // `degrees` counts from −Y, and the compass from +Y.
  const quarter = mod(Math.floor(degrees / 90) - 2, 4);
  const [from, to] = [compass[quarter], compass[(quarter + 1) % 4]];
  return [0, 1, 2].map((channel) => roundHalfEven(lerp(from[channel], to[channel], mod(degrees, 90) / 90)));
}
