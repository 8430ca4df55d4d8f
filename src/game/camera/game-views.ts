/** The cameras that the game sets from its files alone: a unit's own, the one behind it, and the briefing's. */
import { InputError } from '../../core/errors.ts';
import { f32, vec3 } from '../../core/math.ts';
import { listText, numberText } from '../../core/wording.ts';
import { objectsNamed } from '../../frame/object-names.ts';
import { readBriefing } from '../mission/briefing.ts';
import { pitchRange } from '../mission/channels.ts';
import { heroesOf, isHero } from '../mission/hero.ts';
import type { Mission } from '../mission/mission.ts';
import { namesOf } from '../mission/objects.ts';
import type { ObjectPose } from '../mission/pose.ts';
import type { Rules } from '../rules.ts';
import { correctCamera, RADIANS_PER_DEGREE } from '../sample/corrections.ts';
import type { BriefingMoment, Viewer } from '../sample/sample-schema.ts';
import { briefingPath } from './briefing-path.ts';
import { type Camera, cameraAt, poseTowards, USUAL_LENS } from './camera.ts';
import { cameraRigOf, hasCamera, outsideCamera, turretOfUnit, unitCamera } from './unit-camera.ts';
import type { GameViewName } from './view-schemas.ts';

/** Read from the game. */
const BRIEFING_LENS = { ...USUAL_LENS, fov: f32(1.04) };
/** A spline can swing beyond any bound when the edge before it takes almost no time. */
const FURTHEST_EYE = 1e7;
/** Degrees by which an aim may pass the turret's end unremarked. */
const AIM_SLACK = 0.05;

export interface GameViewRequest {
  readonly name: GameViewName;
  /** Degrees to the right and upwards. Aiming turns the model, and looking only the camera. */
  readonly aim?: readonly number[];
  readonly look?: readonly number[];
}

export interface GameView {
  /** By the time since the view's first moment. */
  path(ms: number, poses: readonly ObjectPose[]): Camera;
  readonly briefing?: (ms: number) => BriefingMoment;
  readonly viewer?: Viewer;
  /** The day phase at its first moment. */
  readonly atmosphereSeconds: number;
  /** Of a briefing: the time of its first moment, and how much of it is left. */
  readonly span?: { readonly startMs: number; readonly durationMs: number };
  readonly warnings: readonly string[];
  readonly notes: readonly string[];
}

export function gameViewOf(mission: Mission, request: GameViewRequest, rules: Rules): GameView {
  const { name, aim = [0, 0], look } = request;
  if (name.kind === 'briefing') return briefingView(mission, name.seconds ?? 0, rules);

  const { object, notes } = name.kind === 'start' ? heroOf(mission) : unitNamed(mission, name.object, '--view');
  const unit = mission.objects[object];
  const rig = cameraRigOf(mission, unit);
  const { min, max } = unit.components[0].mesh.box;
  const radius = vec3.distance(min, max) / 2;
  if (name.kind === 'outside' && !(radius < FURTHEST_EYE))
    throw new InputError(`the mesh of ${unit.name} has no usable box, which says how far behind it the camera stands`);
  return {
    path(_, poses) {
      const own = correctCamera(unitCamera(rig, poses[object]), { turnCamera: look && [look[0], look[1], 0] });
      if (name.kind !== 'outside') return own;
      return outsideCamera(own, name.place, radius, turretOfUnit(unit)?.isHung ?? false);
    },
    viewer: { object, name: unit.name, isInside: name.kind !== 'outside', aim: [...aim], shift: [0, 0, 0] },
    atmosphereSeconds: startPhaseOf(mission),
    warnings: aimWarnings(mission, object, aim),
    notes,
  };
}

const startPhaseOf = ({ sky }: Mission): number => sky?.schedule.startSeconds ?? 0;

interface Choice {
  readonly object: number;
  readonly notes: readonly string[];
}

function heroOf(mission: Mission): Choice {
  const [object, ...others] = heroesOf(mission);
  const nameOf = (index: number): string => mission.objects[index].name;
  if (object === undefined) {
    const where = mission.save ? `the saved game of ${mission.path}` : mission.path;
    throw new InputError(`${where} has no hero in a player's clan, and so no start view. ${unitsWithCameras(mission)}`);
  }
  const rest = `${listText(others.map(nameOf))} may be the hero too`;
  return { object, notes: others.length > 0 ? [`this is the view of ${nameOf(object)}; ${rest}`] : [] };
}

function unitsWithCameras({ objects }: Mission): string {
  const names = objects.filter(hasCamera).map(({ name }) => name);
  return names.length > 0 ? `For --view unit:OBJECT there are ${listText(names, 10)}` : 'No unit has a camera';
}

/** The first unit with a camera that `text` names. `hero` names the mission's hero, whatever he is called. */
export function unitNamed(mission: Mission, text: string, flag: string): Choice {
  const { objects } = mission;
  if (text.trim().toLowerCase() === 'hero' && heroesOf(mission).length > 0) return heroOf(mission);
  const named = objectsNamed(objects.map(namesOf), text, flag);
  const [object, ...others] = named.filter((index) => hasCamera(objects[index]));
  if (object === undefined)
    throw new InputError(`${flag}: ${objects[named[0]].name} has no camera. ${unitsWithCameras(mission)}`);
  const rest = `"${text}" also names ${listText(others.map((index) => objects[index].name))}`;
  return { object, notes: others.length > 0 ? [`${flag}: this is the view of ${objects[object].name}; ${rest}`] : [] };
}

function aimWarnings(mission: Mission, object: number, [right, up]: readonly number[]): string[] {
  const { name } = mission.objects[object];
  const turret = turretOfUnit(mission.objects[object]);
  const [lowest, highest] = (turret ? pitchRange(turret) : [0, 0]).map((angle) => angle / RADIANS_PER_DEGREE);
  const reach = `from ${numberText(lowest)}° to ${numberText(highest)}°`;
  return [
    ...(right !== 0 && !turret?.yaw && !isHero(mission, object) ? [`--aim: ${name} cannot aim to either side`] : []),
    ...(up < lowest - AIM_SLACK || up > highest + AIM_SLACK ? [`--aim: ${name} aims up only ${reach}`] : []),
  ];
}

function briefingView(mission: Mission, startSeconds: number, rules: Rules): GameView {
  const { briefing, problems } = readBriefing(mission);
  const messages = problems.map(({ message }) => message);
  if (!briefing) throw new InputError(messages.at(0) ?? `${mission.path} has no briefing: no mission.cfg names one`);
  const [startMs, endMs] = [startSeconds, briefing.seconds].map((seconds) => Math.round(1000 * seconds));
  if (startMs > endMs) throw new InputError(`the briefing of ${mission.path} ends after ${endMs / 1000} seconds`);

  const poseAt = briefingPath(briefing, rules['briefing-tangent']);
  const secondsAt = (ms: number): number => (startMs + ms) / 1000;
  return {
    path(ms) {
      const { eye, target } = poseAt(secondsAt(ms));
      if (!eye.every((value) => Math.abs(value) < FURTHEST_EYE))
        throw new InputError(`after ${secondsAt(ms)} seconds the briefing flies off the map: an edge is too short`);
      return cameraAt(poseTowards(eye, target), BRIEFING_LENS);
    },
    briefing: (ms) => ({ seconds: secondsAt(ms), fade: f32(poseAt(secondsAt(ms)).fade) }),
    atmosphereSeconds: startPhaseOf(mission) + secondsAt(0),
    span: { startMs, durationMs: endMs - startMs },
    warnings: messages,
    notes: mission.save ? ['a briefing comes before play, so the game never shows it with the objects of a save'] : [],
  };
}
