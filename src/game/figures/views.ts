/** What was measured of the shipped briefings, and of the devices of a few shipped models. */
import { largestBy, sumOf } from '../../core/collections.ts';
import { catchInputError } from '../../core/errors.ts';
import { asin, IDENTITY } from '../../core/math.ts';
import type { Camera } from '../camera/camera.ts';
import { type CameraRig, cameraRigOf, unitCamera } from '../camera/unit-camera.ts';
import type { ViewCounts } from '../camera/view-check.ts';
import type { ControlChannel } from '../formats/ctl.ts';
import { foldCase } from '../formats/names.ts';
import { readBriefing } from '../mission/briefing.ts';
import { nodeFrames, turretOf } from '../mission/channels.ts';
import type { Component } from '../mission/components.ts';
import { heroesOf } from '../mission/hero.ts';
import type { Mission } from '../mission/mission.ts';
import type { WorldObject } from '../mission/objects.ts';
import { poseObject } from '../mission/pose.ts';
import { RADIANS_PER_DEGREE } from '../sample/corrections.ts';
import type { Figure, FigureCheck } from './figure.ts';

const HERO_TURRET = 'o_tur_ha_02.msh';
const ROTOR_CHASSIS = 'r_t_02';
const TURRET_PREFIX = 'o_tur_';
const DISH_TURNS_PER_SECOND = 0.5;
const CAMPAIGN_MISSIONS = 20;
const ALL_BRIEFINGS = { waypoints: 378, linear: 243, spline: 89, jump: 46, orbits: 11 };

const isCampaign = (path: string): boolean => /^missions\/campaign\/campaign\.0[0-5]\/mission\.0[1-4]\//i.test(path);

export function briefing(waypoints: number, seconds: number): Figure {
  return {
    what: 'waypoints and seconds of the briefing',
    expected: [waypoints, seconds],
    tolerance: 1e-3,
    read(mission) {
      const found = readBriefing(mission).briefing;
      return found && [found.waypoints.length, found.seconds];
    },
  };
}

export const startFov = (expected: number): Figure => ({
  what: 'field of view at the start',
  expected,
  tolerance: 1e-6,
  read: (mission) => rigOf(mission, mission.objects[heroesOf(mission)[0]])?.fov,
});

/** A refusal is among the mission's warnings. */
function rigOf(mission: Mission, unit: WorldObject | undefined): CameraRig | undefined {
  return unit && catchInputError(() => cameraRigOf(mission, unit));
}

/** Those that hold in any mission of part 1 that has a briefing or places these models. */
export function viewFigures(mission: Mission): Figure[] {
  const isHeroTurret = ({ model }: Component): boolean => foldCase(model.place.entry ?? '') === HERO_TURRET;
  const carrier = mission.objects.find(({ components }) => components.some(isHeroTurret));
  const turret = carrier?.components.find(isHeroTurret);
  const parts = mission.objects.flatMap(({ components }) => components);
  const flyer = parts.find(({ prototype }) => foldCase(prototype.name) === ROTOR_CHASSIS);
  const hasBriefing = { what: 'a briefing', expected: true, read: () => readBriefing(mission).briefing !== null };
  return [
    ...(isCampaign(mission.path) ? [hasBriefing] : []),
    ...(turret ? heroTurretFigures(turret, rigOf(mission, carrier)) : []),
    ...(flyer ? [rotorFigure(flyer)] : []),
    ...dishFigures(parts),
  ];
}

function heroTurretFigures({ mesh, model, control }: Component, rig: CameraRig | undefined): Figure[] {
  const pitch = (control && turretOf(control))?.pitch;
  const slot = rig && mesh.nodes[rig.center.node]?.firstPersonSlot;
  const batch = mesh.batches[mesh.slots[slot ?? -1]?.firstBatch];
  /** In the space of its mount, with the pitch at this share or else in the initial pose. */
  const cameraAt = (share?: number): Camera | undefined => {
    const shares = new Map<ControlChannel, number>(pitch && share !== undefined ? [[pitch, share]] : []);
    const frames = [[0], nodeFrames(control?.channels ?? [], mesh.nodes.length, { shares })];
    const mount = { mesh: { ...mesh, nodes: mesh.nodes.slice(0, 1), keys: [] }, mount: null };
    const pose = poseObject(IDENTITY, [mount, { mesh, mount: { component: 0, node: 0 } }], frames);
    return rig && catchInputError(() => unitCamera({ ...rig, component: 1 }, pose));
  };
  const figure = (what: string, expected: Figure['expected'], tolerance: number, read: Figure['read']): Figure => ({
    what: `${what} of ${HERO_TURRET}`,
    expected,
    tolerance,
    read,
  });
  return [
    figure('nodes of the camera points', [35, 34], 0, () => rig && [rig.center.node, rig.target.node]),
    figure('field of view', 1.3, 1e-6, () => rig?.fov),
    figure('first-person slot at the eye', 58, 0, () => slot),
    figure('material at the eye', 'r_np11', 0, () => batch && foldCase(model.wear?.materials[batch.materialRow] ?? '')),
    figure('eye ahead of and above the mount', [0.16, 0.876], 0.01, () => cameraAt()?.eye.slice(1)),
    figure(
      'frames, initial value and span of the pitch',
      [55, 57, 0.272727, 1.919862],
      1e-5,
      () => pitch && [pitch.firstFrame, pitch.lastFrame, pitch.initialValue, pitch.span],
    ),
    figure('degrees of pitch at those three frames', [-30.5, 24.4, 79.4], 0.1, () =>
      [0, 0.5, 1].flatMap((share) => cameraAt(share) ?? []).map(({ forward }) => asin(forward[2]) / RADIANS_PER_DEGREE),
    ),
  ];
}

function rotorFigure({ motors }: Component): Figure {
  const rotor = motors.find(({ cyclesPerSecond }) => cyclesPerSecond !== 0);
  const channel = rotor?.channels.at(0);
  return {
    what: `frames and turns a second of the rotors of ${ROTOR_CHASSIS}`,
    expected: [2, 6, 7.3],
    tolerance: 0.05,
    read: () => rotor && channel && [channel.firstFrame, channel.lastFrame, rotor.cyclesPerSecond],
  };
}

/** A note, and met by any one dish, since the source does not say which turret's it is. */
function dishFigures(parts: readonly Component[]): Figure[] {
  const rates = parts
    .filter(({ model }) => foldCase(model.place.entry ?? '').startsWith(TURRET_PREFIX))
    .flatMap(({ motors }) => motors.flatMap(({ repeats, cyclesPerSecond }) => (repeats ? cyclesPerSecond : [])));
  const nearest = largestBy(rates, (rate) => -Math.abs(rate - DISH_TURNS_PER_SECOND));
  if (nearest === undefined) return [];
  const what = "turns a second of a turret's dish";
  return [{ what, expected: DISH_TURNS_PER_SECOND, tolerance: 0.05, isNote: true, read: () => nearest }];
}

/** Notes, since a mod may well edit one briefing. Empty unless the whole campaign of part 1 is there. */
export function briefingTotals(
  missions: readonly { readonly path: string; readonly views: ViewCounts | null }[],
): FigureCheck[] {
  const campaign = missions.filter(({ path }) => isCampaign(path));
  if (campaign.length !== CAMPAIGN_MISSIONS) return [];
  const names = Object.keys(ALL_BRIEFINGS) as (keyof typeof ALL_BRIEFINGS)[];
  const expected = Object.values(ALL_BRIEFINGS);
  const found = names.map((name) => sumOf(campaign, ({ views }) => views?.briefing?.[name] ?? 0));
  const what = "waypoints, linear edges, splines, jumps and orbits of the campaign's briefings";
  return [{ what, expected, found, matches: found.every((count, at) => count === expected[at]), isNote: true }];
}
