/**
 * What a frame is made from and its golden was not. Each input has tags for all that it can change, and a difference
 * between the two frames (symptoms.ts) names the tags of all that could have brought it about.
 */

import type { RootCause, RootCauseKind } from '../../comparison/root-causes.ts';
import { groupBy, largestBy, mostOf } from '../../core/collections.ts';
import { vec3 } from '../../core/math.ts';
import { listText } from '../../core/wording.ts';
import { moveText } from '../../frame/diff/by-name/draw-changes.ts';
import { findRenumbering, type Renumbering } from '../../frame/diff/by-name/renumbering.ts';
import { matchSequences } from '../../frame/diff/by-name/sequence-diff.ts';
import { valueChanges } from '../../frame/diff/by-name/value-changes.ts';
import { modelOf, wholeNamesOf } from '../../frame/object-names.ts';
import { cameraOf } from '../../game/dump/differences.ts';
import type { Dump, ObjectRow, Origins } from '../../game/dump/schema.ts';
import { foldCase } from '../../game/formats/names.ts';
import type { Mission } from '../../game/mission/mission.ts';
import type { WorldObject } from '../../game/mission/objects.ts';

/** Other tags are the name of an object or of a terrain cell, or are made by `tagOf`. */
export const Tag = {
  /** Everything but the texels of the game's textures. */
  All: 'all',
  /** All but state. */
  View: 'view',
  /** The light and the fog of every vertex. */
  Daylight: 'daylight',
  /** The height of what stands on the ground, and so the water's outline and its reflection. */
  Ground: 'ground',
  /** What all objects share: the order of draws, the shadows' pages, the flicker of lights, the sun's glare. */
  Scene: 'scene',
  /** The numbers of later objects, which seed their particles and name their sounds. */
  Numbering: 'numbering',
  /** Particles, weather and the phases of materials. */
  Chance: 'chance',
} as const;

/** `layer` is a texture as the second stage of a draw, which names only the material of its first. */
export function tagOf(kind: RootCauseKind | 'shadow' | 'layer', name: string = ''): string {
  return `${kind}:${foldCase(name)}`;
}

export interface ChangedInput {
  readonly cause: RootCause;
  readonly tags: readonly string[];
  /** Of an object: the forms of its name. */
  readonly names?: readonly string[];
  /** An entry that only one of the two read. Mostly another edit is why, so it is blamed only if nothing else can be. */
  readonly isLastResort?: boolean;
}

export function causeOf(kind: RootCauseKind, name: string, detail?: string, mission?: string): RootCause {
  return { kind, name, mission, detail, accept: `${kind}:${name}${mission === undefined ? '' : `@${mission}`}` };
}

/** `campaign/campaign.01/mission.01` */
function missionName({ mission }: Dump): string {
  return (mission?.path ?? '').replace(/^missions\/|\/data\.tma$/g, '');
}

/** What a case itself sets. */
const SETTINGS: Readonly<Record<string, readonly [read: (dump: Dump) => unknown, ...tags: string[]]>> = {
  mission: [missionName, Tag.All],
  save: [({ environment }) => Object(environment.savedGame).hash, Tag.All],
  camera: [
    (dump) => {
      const { viewer, briefing } = dump.environment;
      return { ...cameraOf(dump), fogScale: dump.camera.fogScale, ...Object(viewer), object: undefined, briefing };
    },
    Tag.View,
  ],
  clocks: [({ clocks }) => clocks, Tag.All],
  // In a first frame, nothing has drawn from this generator yet.
  seed: [({ environment }) => Object(environment.random).shadow, Tag.Chance],
  animation: [({ origins }) => origins?.animation, Tag.All],
  edits: [({ environment }) => environment.edits, Tag.All],
};

export function changedInputs(
  before: Dump,
  after: Dump,
  mission: Mission | undefined,
): { inputs: ChangedInput[]; renumbering: Renumbering } {
  const settings = Object.entries(SETTINGS).flatMap(([name, [read, ...tags]]) => {
    const changes = valueChanges('', read(before), read(after));
    return changes.length > 0 ? { cause: causeOf('case', name, listText(changes, 1).trim()), tags } : [];
  });
  // Another mission or save has other objects, and that is one change.
  const isOtherWorld = settings.some(({ cause }) => cause.name === 'mission' || cause.name === 'save');
  const objects =
    before.origins && after.origins && !isOtherWorld
      ? changedObjects(before.origins, after.origins, missionName(after))
      : { inputs: [], renumbering: findRenumbering(before, after), untraced: 'the golden does not record its objects' };
  const [old, now] = [before, after].map(({ mission, origins }) => ({
    ...Object.fromEntries((origins?.missing ?? []).map((file) => [file, 'missing'])),
    ...mission?.files,
  }));
  const files = Object.keys({ ...old, ...now })
    .filter((file) => old[file] !== now[file] && ((old[file] && now[file]) || !isOtherWorld))
    .map((file): ChangedInput => {
      if (file === after.mission?.path) return inputOfMission(missionName(after), objects);
      const { cause, tags } = inputOfFile(file, before, after, mission);
      // No other edit makes a mission read another map.
      const isLastResort = !(old[file] && now[file]) && cause.kind !== 'terrain';
      return { cause, tags: isLastResort ? tags.filter((tag) => !SHARED_TAGS.includes(tag)) : tags, isLastResort };
    });
  return { inputs: [...settings, ...objects.inputs, ...files], renumbering: objects.renumbering };
}

interface ChangedObjects {
  readonly inputs: readonly ChangedInput[];
  readonly renumbering: Renumbering;
  /** Why these may not be all that happened to the objects. */
  readonly untraced?: string;
}

/** Where the changed objects say how the mission's file changed, only its lodes are left to it. */
function inputOfMission(name: string, { inputs, untraced }: ChangedObjects): ChangedInput {
  const tags = untraced ? [Tag.All] : [tagOf('mission'), ...(inputs.length > 0 ? [] : [Tag.Scene])];
  return { cause: causeOf('mission', name, untraced), tags };
}

/** Those that would let a file stand for differences in what others made. */
const SHARED_TAGS: readonly string[] = [Tag.Scene, Tag.Ground, tagOf('model'), tagOf('material')];

/** `file` is a key of a dump's `mission.files`. */
function inputOfFile(file: string, before: Dump, after: Dump, mission: Mission | undefined): ChangedInput {
  const folders = file.split('/');
  const entry = folders.pop() ?? '';
  const input = (kind: RootCauseKind, name: string, tags: readonly string[] = []): ChangedInput => ({
    cause: causeOf(kind, name),
    tags: [tagOf(kind, name), ...tags],
  });
  if (folders[0] === 'textures.lib' || folders[0] === 'lightmap.lib') return input('texture', entry);
  if (folders[0] === 'effects.rlb') return input('effect', entry, [Tag.Scene]);
  if (folders[0] === 'material.lib') {
    const layers = (mission?.materials.get(entry)?.phases ?? []).map(({ texture }) => tagOf('layer', texture.name));
    return input('material', entry, [tagOf('material'), ...layers]);
  }
  if (entry.endsWith('.wav')) return input('sound', entry);
  if (/^sky\.(ske|wea)$/.test(entry)) {
    const [old, now] = [before, after].map(({ environment: { fog, lightingFloor, bodies, counterLight } }) =>
      JSON.stringify([fog, lightingFloor, bodies, counterLight]),
    );
    return input('sky', missionName(after), ['sky', 'weather', Tag.Scene, ...(old === now ? [] : [Tag.Daylight])]);
  }
  if (folders[0] === 'data') return input('terrain', folders.at(-1) ?? '', ['terrain', 'water', Tag.Ground, Tag.Scene]);
  const model = entry.replace(/\.(msh|wea|ctl|cpt|bas|dat)$/, '');
  const ofUsers = (mission?.objects ?? [])
    .filter((object) => foldCase(modelOf(object.name)) === model || filesOf(object).includes(file))
    .flatMap(({ name }) => [name, ...reachOf(name, before.origins), ...reachOf(name, after.origins)]);
  return input('model', model, ofUsers.length > 0 ? ofUsers : [tagOf('model'), 'light discs', Tag.Scene]);
}

function filesOf({ source, components }: WorldObject): string[] {
  const entries = components.flatMap(({ prototype: { name, slots } }) => [
    `objects.rlb/${name}`,
    ...slots.map(({ archive, entry }) => `${archive}/${entry}`),
  ]);
  return [source.place.file, ...entries].map(foldCase);
}

/** What an object changes beside its own draws, lights and sounds. */
function reachOf(object: string, origins: Origins | undefined): string[] {
  const cells = origins?.objects.find(({ name }) => name === object)?.cells;
  return [
    Tag.Scene,
    ...(cells ? [...cells, Tag.Ground] : []),
    ...(origins?.shadows.includes(object) ? [tagOf('shadow')] : []),
  ];
}

function changedObjects(before: Origins, after: Origins, mission: string): ChangedObjects {
  const input = (old: ObjectRow | undefined, now: ObjectRow | undefined, detail: string): ChangedInput => {
    const row = (now ?? old) as ObjectRow;
    const tags = [
      ...(now ? [now.name, ...reachOf(now.name, after)] : [`${row.name}, as it was`]),
      ...(old ? reachOf(old.name, before) : []),
      ...(old && now ? [] : [Tag.Numbering]),
    ];
    return { cause: causeOf(now ? 'object' : 'removed', row.name, detail, mission), tags, names: wholeNamesOf(row) };
  };
  const [olds, nows] = [before.objects, after.objects];
  const keyOf = ({ name, at, state }: ObjectRow): string => `${modelOf(name)} ${at} ${state}`;
  const { matches, removed, added } = matchSequences(olds.map(keyOf), nows.map(keyOf));
  const renumbering = new Map<string, string | null>(matches.map((at) => [olds[at.before].name, nows[at.after].name]));
  const unpaired = groupBy(
    added.map((at) => nows[at]),
    ({ name }) => modelOf(name),
  );
  // The shortest moves are paired first, or an object that is gone would take the new place of one that moved.
  const changed = removed
    .map((at) => {
      const nearness = (row: ObjectRow): number => -vec3.distance(row.at, olds[at].at);
      const alike = unpaired.get(modelOf(olds[at].name)) ?? [];
      return { old: olds[at], nearness, alike, nearest: mostOf(alike, nearness) };
    })
    .sort((a, b) => b.nearest - a.nearest)
    .map(({ old, nearness, alike }) => {
      const now = largestBy(alike, nearness);
      renumbering.set(old.name, now?.name ?? null);
      if (!now) return input(old, undefined, 'removed');
      alike.splice(alike.indexOf(now), 1);
      const turn = old.state === now.state ? [] : ['turned, scaled or given another clan or host'];
      return input(old, now, [...moveText(old.at, now.at), ...turn].join(', '));
    });
  const isReordered = matches.some((match, at) => at > 0 && match.before < matches[at - 1].before);
  return {
    inputs: [...changed, ...[...unpaired.values()].flat().map((row) => input(undefined, row, 'added'))],
    renumbering: new Map([...renumbering].filter(([old, now]) => old !== now)),
    untraced: isReordered ? 'its objects are in another order' : undefined,
  };
}
