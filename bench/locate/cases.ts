/** Screenshots whose true camera is known: 640×480, with a HUD and moved units, as JPEG of quality 75. */
import { writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { LocateOptions } from '../../src/commands/locate/command.ts';
import { mostOf } from '../../src/core/collections.ts';
import { vec3 } from '../../src/core/math.ts';
import { type Camera, cameraAt } from '../../src/game/camera/camera.ts';
import { ObjectKind } from '../../src/game/formats/tma.ts';
import type { HudMaskName } from '../../src/game/hud.ts';
import { readBriefing } from '../../src/game/mission/briefing.ts';
import { heroesOf } from '../../src/game/mission/hero.ts';
import type { Mission } from '../../src/game/mission/mission.ts';
import { heightsAt, isLiquid } from '../../src/game/mission/terrain/ground.ts';
import { sampleAtmosphere } from '../../src/game/sample/atmosphere.ts';
import { RADIANS_PER_DEGREE } from '../../src/game/sample/corrections.ts';
import type { PendingSample } from '../../src/game/sample/sample-schema.ts';
import { drawPixels } from '../../src/gpu/drawing.ts';
import { openSource, openStill } from '../../src/source/input.ts';
import type { CaseOptions } from '../../src/source/options.ts';
import { between, oneOf, type Random, randomOf } from '../../tests/generators/faults.ts';
import { LARGE_MISSION } from '../../tests/generators/large-mission.ts';
import { jpegOf, saveWith, withGameHud } from '../../tests/generators/played.ts';
import { game, MISSIONS } from '../speed/workload.ts';

export const SIZE = { width: 640, height: 480 };
/** The only built-in mission with a hero and a briefing. */
const ARRIVAL = '4';
const EYE_HEIGHT = 1.9;

interface Plan {
  readonly scene: CaseOptions & { readonly mission: string };
  readonly hud: HudMaskName;
  /** What `locate` is told. */
  given(truth: Camera): LocateOptions;
  /** No camera of the mission that `locate` is told shows this. */
  readonly isForeign?: boolean;
}

/** The built-in missions, of which the fourth has the map of the first, and that of the speed benchmark. */
const ALL_MISSIONS = ['1', '2', '3', ARRIVAL, LARGE_MISSION];

const gameOf = (mission: string | undefined): Pick<CaseOptions, 'root' | 'demo'> =>
  mission === LARGE_MISSION ? { root: game(MISSIONS.large) } : { demo: true };

const missionOf = async (mission: string): Promise<Mission> =>
  (await openSource(undefined, { ...gameOf(mission), mission, topDown: true })).mission as Mission;

/** On dry ground, and within 200 units of some object. */
function spotIn({ objects, terrain: { ground } }: Mission, random: Random): number[] {
  for (;;) {
    const [x, y] = oneOf(random, objects)
      .placement.slice(12, 14)
      .map((at) => at + between(random, -140, 140));
    const heights = heightsAt(ground, x, y);
    const isInland = [x, y].every((at, axis) => at > ground.box.min[axis] + 80 && at < ground.box.max[axis] - 80);
    if (isInland && heights.length > 0 && heightsAt(ground, x, y, isLiquid).length === 0)
      return [x, y, mostOf(heights, (height) => height)];
  }
}

/** Evenly within 30 units, and within 45° of yaw and pitch together. */
function roughly({ eye, forward }: Camera, random: Random, away: number = 0): LocateOptions {
  const within = (radius: number, axes: number): number[] => {
    const offset = Array.from({ length: axes }, () => between(random, -radius, radius));
    return Math.hypot(...offset) <= radius ? offset : within(radius, axes);
  };
  const [yaw, pitch] = within(45 * RADIANS_PER_DEGREE, 2);
  const position = [...vec3.add(vec3.add(eye, within(30, 3)), [away, 0, 0])];
  const turned = {
    yaw: Math.atan2(forward[1], forward[0]) + yaw,
    pitch: Math.max(-1.5, Math.asin(forward[2]) + pitch),
  };
  return pointsOf(cameraAt({ position, ...turned }));
}

const pointsOf = ({ eye, forward }: Camera): Pick<CaseOptions, 'eye' | 'lookAt'> =>
  ({ eye: [...eye], lookAt: [...vec3.addScaled(eye, forward, 50)] }) as never;

async function freeView(random: Random, mission: string, isWalking: boolean): Promise<Omit<Plan, 'given'>> {
  const [x, y, z] = spotIn(await missionOf(mission), random);
  const isCommand = !isWalking && random() < 0.4;
  const [height, pitch] = isWalking
    ? [EYE_HEIGHT, between(random, -15, 10)]
    : [between(random, isCommand ? 36 : 8, 80), between(random, -40, isCommand ? -15 : 0)];
  const camera = cameraAt({
    position: [x, y, z + height],
    yaw: between(random, 0, 2 * Math.PI),
    pitch: pitch * RADIANS_PER_DEGREE,
  });
  const lens = { fov: (isCommand ? 1.04 : 1.3) / RADIANS_PER_DEGREE, far: 700 };
  const cockpit = isWalking && mission === ARRIVAL ? 'hero' : undefined;
  return { scene: { mission, ...pointsOf(camera), ...lens, cockpit }, hud: isCommand ? 'command' : 'cockpit' };
}

async function anyView(random: Random, isWalking: boolean, isHinted: boolean): Promise<Plan> {
  const mission = oneOf(random, ALL_MISSIONS);
  return {
    ...(await freeView(random, mission, isWalking)),
    given: (truth) => ({ mission, ...(isHinted && roughly(truth, random)) }),
  };
}

export const KINDS: Record<string, (random: Random, stem: string) => Promise<Plan>> = {
  start: async () => ({
    scene: { mission: ARRIVAL, view: 'start' },
    hud: 'cockpit',
    given: () => ({ mission: ARRIVAL }),
  }),
  async briefing(random) {
    const seconds = between(random, 0, readBriefing(await missionOf(ARRIVAL)).briefing?.seconds ?? 0);
    // Its hour and its units follow from its moment.
    const scene = { view: `briefing:${seconds.toFixed(3)}`, atmosphereSeconds: undefined, controlClockMs: undefined };
    return {
      scene: { mission: ARRIVAL, ...scene, moveObjects: [] },
      hud: 'briefing',
      given: () => ({ mission: ARRIVAL }),
    };
  },
  async save(random, stem) {
    const [mission, save] = [await missionOf(ARRIVAL), `${stem}.sav`];
    writeFileSync(save, saveWith(mission, heroesOf(mission)[0], spotIn(mission, random)));
    const aim: [number, number] = [between(random, -180, 180), between(random, -20, 15)];
    return { scene: { mission: ARRIVAL, save, view: 'start', aim }, hud: 'cockpit', given: () => ({ save }) };
  },
  'rough-flying': (random) => anyView(random, false, true),
  'rough-walking': (random) => anyView(random, true, true),
  flying: (random) => anyView(random, false, false),
  walking: (random) => anyView(random, true, false),
  // The maps of 1, 3 and the large mission share their sky, their ground's textures and many models.
  async foreign(random) {
    const shown = oneOf(random, ALL_MISSIONS);
    const mapOf = (mission: string): string => (mission === ARRIVAL ? '1' : mission);
    const mission = oneOf(
      random,
      ALL_MISSIONS.filter((other) => mapOf(other) !== mapOf(shown)),
    );
    return { ...(await freeView(random, shown, random() < 0.5)), isForeign: true, given: () => ({ mission }) };
  },
  // Little but the ground's texture, which repeats all over the map.
  async ground(random) {
    const mission = oneOf(random, ALL_MISSIONS);
    const [x, y, z] = spotIn(await missionOf(mission), random);
    const position = [x, y, z + between(random, 8, 30)];
    const camera = cameraAt({ position, yaw: between(random, 0, 2 * Math.PI), pitch: between(random, -1.2, -0.7) });
    const scene = { mission, ...pointsOf(camera), fov: 1.3 / RADIANS_PER_DEGREE, far: 700 };
    return { scene, hud: 'cockpit', given: () => ({ mission }) };
  },
  // The same ground and the same skyline as the truth, which lies outside what is searched.
  async misled(random) {
    const view = await freeView(random, '1', random() < 0.5);
    return { ...view, given: (truth) => ({ mission: '1', ...roughly(truth, random, oneOf(random, [-100, 100])) }) };
  },
};

/** The built-in schedule has two days, whose nights and dusks are the very same. No picture tells those apart. */
function withTwin({ sky }: Mission, phase: number): number[] {
  if (!sky) return [phase];
  const { schedule } = sky;
  const twin = (phase + schedule.cycleSeconds / 2) % schedule.cycleSeconds;
  const [own, other] = [phase, twin].map((seconds) => sampleAtmosphere(schedule, Math.round(seconds), null));
  return isDeepStrictEqual(own, other) ? [phase, twin] : [phase];
}

/** Writes `stem.jpg`. */
export async function screenshotOf(
  { seed, kind, number }: { seed: number; kind: string; number: number },
  stem: string,
): Promise<{ truth: Camera | null; depth: Float32Array; given: LocateOptions; hud: HudMaskName; phases: number[] }> {
  const random = randomOf(seed * 1_000_003 + number * 7919 + Object.keys(KINDS).indexOf(kind) * 104_729);
  const { scene, hud, given, isForeign } = await KINDS[kind](random, stem);
  const mission = await missionOf(scene.mission);
  const moveObjects = mission.objects.flatMap(({ source }, index) =>
    source.kind === ObjectKind.Unit && !heroesOf(mission).includes(index)
      ? {
          object: String(index),
          by: [between(random, -15, 15), between(random, -15, 15), 0] as [number, number, number],
        }
      : [],
  );
  const moment = {
    atmosphereSeconds: between(random, 0, mission.sky?.schedule.cycleSeconds ?? 0),
    controlClockMs: Math.round(between(random, 7000, 600_000)),
  };
  const still = await openStill(undefined, { ...gameOf(scene.mission), size: SIZE, moveObjects, ...moment, ...scene });
  const { picture, depth } = (await drawPixels(still.frame, {})).rendered;
  writeFileSync(`${stem}.jpg`, jpegOf(withGameHud(picture, hud)));
  const { camera } = still.sample as PendingSample;
  const phase = (still.facts.clocks?.atmosphereSeconds ?? 0) % (mission.sky?.schedule.cycleSeconds ?? 1);
  const told = given(camera);
  return {
    truth: isForeign ? null : camera,
    depth,
    given: { ...gameOf(told.mission), ...told },
    hud,
    phases: withTwin(mission, phase),
  };
}
