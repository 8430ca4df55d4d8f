import { sin } from '../../core/math.ts';
import { EffectFlag } from '../../game/formats/fxid.ts';
import type { EffectPlan, MaterialPlan, Sound } from '../plan.ts';
import type { LightInput, RampInput, SpriteInput } from '../writers/fxid.ts';
import { grain, swell } from './noise.ts';
import { BLUE_GLOW, BOLT, MINERAL_SMOKE, PLASMA, RED_GLOW, SMOKE, WARM_GLOW } from './sprites.ts';

const TimeMode = { Once: 1, Repeat: 2 } as const;
const Orientation = { Beam: 1, Fixed: 2 } as const;
const LOOPED_SOUND = 2;
/** A light that lights vertices only, without the game's extra disc on the ground. */
const LIGHT_WITHOUT_DISC = 7;
const LIGHT_WITH_DISC = 5;
/** A switch that is on at every quality. The default, 0, is off at the lowest. */
const ALWAYS_ON = 2;

/** At the WAVE writer's default rate of 8,000 samples a second. */
function sound(name: string, sampleCount: number, sample: (index: number) => number): Sound {
  return { name, samples: () => new Float32Array(sampleCount).map((_, index) => sample(index)) };
}

/** Whole periods of 100 Hz and its third harmonic, so that it loops without a click. */
const HUM = sound('hum.wav', 800, (i) => 0.4 * sin((i * Math.PI) / 40) + 0.15 * sin((3 * i * Math.PI) / 40));
export const RAIN = sound('rain.wav', 2000, (i) => 0.4 * (grain(i, 31) - 0.5));
const THUNDER = sound('thunder.wav', 6000, (i) => (2 * swell(i / 40, 0) - 1) * (1 - i / 6000));

function evenSize(from: number, to: number = from): RampInput {
  return { from: [from, from, from], to: [to, to, to] };
}

function halo(material: MaterialPlan, size: number): SpriteInput {
  return { kind: 'sprite', material: material.name, size: evenSize(size) };
}

function light(rgb: readonly number[], range: number): LightInput {
  return { kind: 'light', lightKind: LIGHT_WITHOUT_DISC, colour: { from: [...rgb, 1] }, range: [range, range] };
}

/** As shipped lamps do, it rests at phase 0 by day, and runs up into its commands' window when night falls. */
export const LAMP: EffectPlan = {
  name: 'lamp',
  timeMode: TimeMode.Once,
  flags: EffectFlag.NightOnly,
  materials: [WARM_GLOW],
  commands: [halo(WARM_GLOW, 13), light([2.6, 1.7, 0.7], 36)].map((command) => ({ ...command, window: [0.5, 1] })),
};

export const BEACON: EffectPlan = {
  name: 'beacon',
  timeMode: TimeMode.Repeat,
  duration: 2,
  flags: EffectFlag.TrianglePhase,
  materials: [RED_GLOW],
  commands: [{ ...halo(RED_GLOW, 9), opacity: [1, 0.35] }],
};

export const CHIMNEY_SMOKE: EffectPlan = {
  name: 'chimney_smoke',
  materials: [SMOKE],
  commands: [
    {
      kind: 'stream',
      material: SMOKE.name,
      opacity: [0.8, 0, 1.1],
      interval: [0.1, 0.1],
      ringSize: 24,
      position: { from: [0, 0, 0], to: [0, 0, 44], jitter: [10, 12, 10], exponents: [1, 1, 1.2] },
      size: evenSize(6, 26),
    },
  ],
};

export const POWER_BALL: EffectPlan = {
  name: 'power_ball',
  timeMode: TimeMode.Once,
  materials: [PLASMA, BLUE_GLOW],
  sounds: [HUM],
  commands: [
    ...[1, -1].map(
      (side): SpriteInput => ({
        ...halo(PLASMA, 3.2),
        kind: 'hemisphere',
        orientation: Orientation.Fixed,
        axis: { from: [side, 0, 0] },
        opacity: [0.55, 0.55],
      }),
    ),
    { ...halo(BLUE_GLOW, 0), kind: 'glow', size: evenSize(22, 50), opacity: [0.6, 0.6] },
    light([0.3, 1.3, 2.4], 44),
    { kind: 'sound', sound: HUM.name, mode: LOOPED_SOUND, distance: [20, 220] },
  ],
};

export const SPARKS: EffectPlan = {
  name: 'sparks',
  timeMode: TimeMode.Repeat,
  duration: 1.7,
  materials: [BLUE_GLOW],
  commands: [
    {
      kind: 'burst',
      material: BLUE_GLOW.name,
      opacity: [1, 0, 2],
      life: 0.5,
      groups: 4,
      copies: 4,
      position: { from: [0, 0, 0], to: [0, 0, 6], jitter: [16, 16, 14] },
      size: evenSize(3, 1.5),
    },
  ],
};

export const FIRE: EffectPlan = {
  name: 'fire',
  switchId: ALWAYS_ON,
  materials: [WARM_GLOW],
  commands: [
    {
      kind: 'stream',
      material: WARM_GLOW.name,
      opacity: [1, 0],
      interval: [0.08, 0.08],
      ringSize: 10,
      position: { from: [0, 0, 0], to: [0, 0, 3.5], jitter: [1.5, 1.5, 1] },
      size: evenSize(6, 3),
    },
    { ...light([1.3, 0.6, 0.15], 13), lightKind: LIGHT_WITH_DISC },
  ],
};

/** The game runs an effect of this name over each mineral lode. */
export const LODE_MARKER: EffectPlan = {
  name: 'env_mineral',
  switchId: ALWAYS_ON,
  materials: [MINERAL_SMOKE],
  commands: [
    {
      kind: 'stream',
      material: MINERAL_SMOKE.name,
      opacity: [0.7, 0, 1.2],
      interval: [0.12, 0.12],
      ringSize: 20,
      position: { from: [0, 0, 1], to: [0, 0, 30], jitter: [6, 6, 6] },
      size: evenSize(4, 14),
    },
  ],
};

/** The weather plays it in a frame 40 wide and 600 high, half way between cloud and ground. */
export const LIGHTNING: EffectPlan = {
  name: 'env_lightning',
  timeMode: TimeMode.Once,
  duration: 0.75,
  flags: EffectFlag.NoFog,
  materials: [BOLT],
  sounds: [THUNDER],
  commands: [
    {
      kind: 'sprite',
      material: BOLT.name,
      orientation: Orientation.Beam,
      axis: { from: [0, 0, 1] },
      size: { from: [2.5, 2.5, 1] },
      opacity: [1, 0, 2],
    },
    {
      ...light([], 0),
      colour: { from: [1.2, 1.2, 1.7, 1], to: [0, 0, 0, 1] },
      range: [30, 20],
      attenuation: [0, 0, 1],
    },
    { kind: 'sound', sound: THUNDER.name, distance: [100, 1500] },
  ],
};
