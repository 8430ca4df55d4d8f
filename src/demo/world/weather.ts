import { LIGHTNING, RAIN } from '../art/effects.ts';
import { SKY_MATERIALS } from '../art/sky.ts';
import type { SkyPlan } from '../plan.ts';
import { KeyKind, type SkyKeyInput, type SkyLook, type TrackInput } from '../writers/ske.ts';

// Colours are 0xAARRGGBB, and a list of four goes north, east, south, west. Where the dome is clear the nebula shows.
// Lamps light when the main light's colour times its gain is shorter than 1.1.

const NOON: SkyLook = {
  horizon: 0xffb4d4f4,
  ring3: 0xff5094e8,
  ring2: 0xff4484dc,
  zenith: 0xff2c64c8,
  fogStart: 0,
  fogEnd: 1.35,
  disc: 0xfffffcf0,
  discSize: [1.8, 1.8],
  clouds: 0xffffffff,
  light: 0xfffff4e0,
  lightGain: 1.4,
  counterLight: 0xff8890a8,
  lightingFloor: 0xff747e9a,
  weatherIntensity: 0,
};

const NIGHT: SkyLook = {
  ...NOON,
  horizon: 0xff1c2848,
  ring3: 0x50141c3c,
  ring2: 0x00101430,
  zenith: 0x00080c20,
  disc: 0xffffffff,
  discSize: [0.75, 0.75],
  clouds: 0xff586080,
  light: 0xff88a4f0,
  lightGain: 0.62,
  counterLight: 0xff202848,
  lightingFloor: 0xff384470,
};

const MOONLESS: SkyLook = { ...NIGHT, disc: 0x00ffffff, lightGain: 0.1 };

const DAWN: SkyLook = {
  ...NOON,
  horizon: [0xffd8b4bc, 0xfff0c0a8, 0xfff8b884, 0xffe8b0a8],
  ring3: [0xff7884c0, 0xff9090c0, 0xffc8a0b0, 0xff8c8cc0],
  ring2: 0xff5468b0,
  zenith: 0xe0384c98,
  fogEnd: 1.1,
  disc: 0xfffffce8,
  clouds: 0xffffd0c0,
  light: 0xffffbc80,
  lightGain: 1.7,
  counterLight: 0xff505888,
  lightingFloor: 0xff747090,
};

const DUSK: SkyLook = {
  ...DAWN,
  horizon: [0xfff89c58, 0xffc87878, 0xff806898, 0xffd88070],
  ring3: [0xffa85c80, 0xff705890, 0xff484c88, 0xff785888],
  ring2: 0xe0443c80,
  zenith: 0xa0242860,
  fogEnd: 1.45,
  disc: 0xfffff0c8,
  discSize: [2.2, 2.2],
  clouds: 0xffffb090,
  light: 0xffff8c48,
  lightGain: 0.92,
  counterLight: 0xff484070,
  lightingFloor: 0xff6c5874,
};

const TWILIGHT: SkyLook = { ...MOONLESS, horizon: 0xff584068, ring3: 0xb0303060, disc: 0x00ff8040, light: 0xffff6030 };

const STORM: SkyLook = {
  ...NOON,
  horizon: 0xff606c7c,
  ring3: 0xff2c3444,
  ring2: 0xff242a38,
  zenith: 0xff1c2230,
  fogEnd: 1,
  disc: 0x00ffffff,
  clouds: 0xff98a0b0,
  light: 0xffc0d0e8,
  lightGain: 0.62,
  counterLight: 0xff404858,
  lightingFloor: 0xff3c4454,
  weatherIntensity: 1,
};

const SNOWFALL: SkyLook = {
  ...STORM,
  horizon: 0xffb8c2d0,
  ring3: 0xff8c9ab0,
  ring2: 0xff8490a8,
  zenith: 0xff7c88a0,
  fogEnd: 0.55,
  disc: 0x30ffffff,
  clouds: 0xffffffff,
  light: 0xfff4f8ff,
  lightGain: 0.85,
  lightingFloor: 0xff707a90,
};

const { BodyStart, BodyStop, RainStart, RainStop, SnowStart, SnowStop, LightningStart, LightningStop } = KeyKind;

/** A quarter of an hour. As in the shipped missions, the sun is up from 00:30 to 14:30, and highest at 07:30. */
function day(daytime: readonly SkyKeyInput[]): TrackInput {
  return {
    keys: [
      { ...TWILIGHT, time: '00:30', kind: BodyStart, body: 'sun' },
      { ...DAWN, time: '02:00' },
      { ...DAWN, time: '02:40' },
      ...daytime,
      { ...DUSK, time: '12:30' },
      { ...DUSK, time: '13:10' },
      { ...TWILIGHT, time: '14:30', kind: BodyStop, body: 'sun' },
      { ...MOONLESS, time: '15:30', kind: BodyStart, body: 'moon' },
      { ...NIGHT, time: '16:30' },
      { ...NIGHT, time: '22:30' },
      { ...MOONLESS, time: '23:30', kind: BodyStop, body: 'moon' },
    ],
  };
}

const FAIR_DAY = day([
  { ...NOON, time: '04:00' },
  { ...NOON, time: '11:00' },
]);

/** The storm eases as it goes on. */
const ROUGH_DAY = day([
  { ...STORM, time: '03:30', kind: RainStart, references: [RAIN.name], weatherIntensity: 0 },
  { ...STORM, time: '04:00', kind: LightningStart, references: [LIGHTNING.name] },
  { ...STORM, time: '07:00', kind: LightningStop, weatherIntensity: 0.8 },
  { ...STORM, time: '07:30', kind: RainStop, weatherIntensity: 0 },
  { ...SNOWFALL, time: '08:30', kind: SnowStart, weatherIntensity: 0 },
  { ...SNOWFALL, time: '09:00' },
  { ...SNOWFALL, time: '11:00' },
  { ...SNOWFALL, time: '11:30', kind: SnowStop, weatherIntensity: 0 },
]);

/** A fair day, then one of storm and snow. */
export const TEMPERATE_SKY: SkyPlan = {
  schedule: { tracks: [FAIR_DAY, ROUGH_DAY], startTime: '06:00' },
  materials: SKY_MATERIALS,
  effects: [LIGHTNING],
  sounds: [RAIN],
};

const EMBERS: SkyLook = {
  ...DUSK,
  horizon: 0xffe07838,
  ring3: 0xffa04428,
  ring2: 0xff80381c,
  zenith: 0xff70301c,
  light: 0xffffb080,
  lightingFloor: 0xff604038,
};

/** The same glow all day. */
export const VOLCANIC_SKY: SkyPlan = {
  schedule: {
    tracks: [
      {
        keys: [
          { ...EMBERS, time: '00:00', kind: BodyStart, body: 'sun' },
          { ...EMBERS, time: '24:00', kind: BodyStop, body: 'sun' },
        ],
      },
    ],
    startTime: '06:00',
  },
  materials: SKY_MATERIALS,
  effects: [],
  sounds: [],
};
