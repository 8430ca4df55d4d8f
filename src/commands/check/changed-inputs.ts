/**
 * What a frame is made from and its golden was not. Each input has tags for all that it can change, and a difference
 * between the two frames (symptoms.ts) names the tags of all that could have brought it about.
 */

import type { RootCause, RootCauseKind } from '../../comparison/root-causes.ts';
import { groupBy, largestBy } from '../../core/collections.ts';
import { vec3 } from '../../core/math.ts';
import { listText } from '../../core/wording.ts';
import { moveText, Rank } from '../../frame/diff/by-name/draw-changes.ts';
import { findRenumbering, type Renumbering } from '../../frame/diff/by-name/renumbering.ts';
import { matchSequences } from '../../frame/diff/by-name/sequence-diff.ts';
import { valueChanges } from '../../frame/diff/by-name/value-changes.ts';
import { isNumbered, modelOf } from '../../frame/object-names.ts';
import { cameraOf, rankedDifferences } from '../../game/dump/differences.ts';
import type { Dump, ObjectRow } from '../../game/dump/schema.ts';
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
  /** A file that only one of the two read. Mostly another edit is why, so it is blamed only if nothing else can be. */
  readonly isLastResort?: boolean;
}

export function causeOf(kind: RootCauseKind, name: string, detail?: string, mission?: string): RootCause {
  return { kind, name, mission, detail, accept: `${kind}:${name}${mission === undefined ? '' : `@${mission}`}` };
}

/** `campaign/campaign.01/mission.01` */
export function missionName({ mission }: Dump): string {
  return (mission?.path ?? '').replace(/^missions\/|\/data\.tma$/g, '');
}

/** What a case itself sets. */
export const SETTINGS: Readonly<Record<string, readonly [read: (dump: Dump) => unknown, ...tags: string[]]>> = {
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
  const { inputs: objects, renumbering } = isOtherWorld
    ? { inputs: [], renumbering: findRenumbering(before, after) }
    : changedObjects(before, after);
  const [old, now] = [before.mission?.files ?? {}, after.mission?.files ?? {}];
  const files = Object.keys({ ...old, ...now })
    .filter((file) => old[file] !== now[file] && ((old[file] && now[file]) || !isOtherWorld))
    .map((file): ChangedInput => {
      const { cause, tags } = inputOfFile(file, before, after, mission);
      const isLastResort = !(old[file] && now[file]);
      // Where changed objects say how the mission's file changed, only its lodes are left to it.
      const isNarrow = isLastResort || (cause.kind === 'mission' && before.origins && objects.length > 0);
      return { cause, tags: isNarrow ? tags.filter((tag) => !SHARED_TAGS.includes(tag)) : tags, isLastResort };
    });
  return { inputs: [...settings, ...objects, ...files], renumbering };
}

/** Those that would let a file stand for differences in what others made. */
const SHARED_TAGS: readonly string[] = [Tag.Scene, Tag.Ground, tagOf('model'), tagOf('material')];

const ARCHIVE_KINDS: Readonly<Record<string, RootCauseKind>> = {
  'textures.lib': 'texture',
  'lightmap.lib': 'texture',
  'material.lib': 'material',
  'effects.rlb': 'effect',
};

/** The kind and the name of what a file of a dump's `mission.files` holds. */
export function subjectOfFile(file: string, dump: Dump): [RootCauseKind, string] {
  const folders = file.split('/');
  const entry = folders.pop() ?? '';
  const kind = ARCHIVE_KINDS[folders[0]] ?? (entry.endsWith('.wav') ? 'sound' : undefined);
  if (kind) return [kind, entry];
  if (file === dump.mission?.path) return ['mission', missionName(dump)];
  if (/^sky\.(ske|wea)$/.test(entry)) return ['sky', missionName(dump)];
  if (folders[0] === 'data') return ['terrain', folders.at(-1) ?? ''];
  return ['model', entry.replace(/\.(msh|wea|ctl|cpt|bas|dat)$/, '')];
}

function inputOfFile(file: string, before: Dump, after: Dump, mission: Mission | undefined): ChangedInput {
  const [kind, name] = subjectOfFile(file, after);
  const tags = (): string[] => {
    switch (kind) {
      case 'material': {
        const phases = mission?.materials.get(name)?.phases ?? [];
        return [tagOf('material'), ...phases.map(({ texture }) => tagOf('layer', texture.name))];
      }
      case 'effect':
        return [Tag.Scene];
      case 'sky': {
        const lightOf = ({ environment: { fog, lightingFloor, bodies, counterLight } }: Dump): string =>
          JSON.stringify([fog, lightingFloor, bodies, counterLight]);
        return ['sky', 'weather', Tag.Scene, ...(lightOf(before) === lightOf(after) ? [] : [Tag.Daylight])];
      }
      case 'terrain':
        return ['terrain', 'water', Tag.Ground, Tag.Scene];
      case 'mission':
        return [tagOf('mission'), Tag.Ground, Tag.Scene];
      case 'model': {
        const users = (mission?.objects ?? []).filter(
          (object) => foldCase(modelOf(object.name)) === name || filesOf(object).includes(file),
        );
        return users.length > 0
          ? users.flatMap((object) => [object.name, ...reachOf(object.name, before), ...reachOf(object.name, after)])
          : [tagOf('model'), 'light discs', Tag.Scene];
      }
      default:
        return [];
    }
  };
  return { cause: causeOf(kind, name), tags: [tagOf(kind, name), ...tags()] };
}

function filesOf({ source, components }: WorldObject): string[] {
  const entries = components.flatMap(({ prototype: { name, slots } }) => [
    `objects.rlb/${name}`,
    ...slots.map(({ archive, entry }) => `${archive}/${entry}`),
  ]);
  return [source.place.file, ...entries].map(foldCase);
}

/** What an object changes beside its own draws, lights and sounds. */
function reachOf(object: string, { origins }: Dump): string[] {
  const cells = origins?.objects.find(({ name }) => name === object)?.cells;
  return [
    ...(origins ? [Tag.Scene] : [Tag.Scene, Tag.Ground]),
    ...(cells ? [...cells, Tag.Ground] : []),
    ...(origins?.shadows.includes(object) ? [tagOf('shadow')] : []),
  ];
}

function changedObjects(before: Dump, after: Dump): ReturnType<typeof changedInputs> {
  const input = (old: string | undefined, now: string | undefined, detail: string): ChangedInput => ({
    cause: causeOf(now ? 'object' : 'removed', now ?? old ?? '', detail, missionName(after)),
    tags: [
      ...(now ? [now, ...reachOf(now, after)] : [`${old}, as it was`]),
      ...(old ? reachOf(old, before) : []),
      ...(old && now ? [] : [Tag.Numbering]),
    ],
  });
  if (!before.origins || !after.origins) return changedObjectsInView(before, after, input);

  const [olds, nows] = [before.origins.objects, after.origins.objects];
  const keyOf = ({ name, at, state }: ObjectRow): string => `${modelOf(name)} ${at} ${state}`;
  const { matches, removed, added } = matchSequences(olds.map(keyOf), nows.map(keyOf));
  const renumbering = new Map<string, string | null>(matches.map((at) => [olds[at.before].name, nows[at.after].name]));
  const unpaired = groupBy(
    added.map((at) => nows[at]),
    ({ name }) => modelOf(name),
  );
  const changed = removed.map((at) => {
    const old = olds[at];
    const alike = unpaired.get(modelOf(old.name)) ?? [];
    const now = largestBy(alike, (row) => -vec3.distance(row.at, old.at));
    renumbering.set(old.name, now?.name ?? null);
    if (!now) return input(old.name, undefined, 'removed');
    alike.splice(alike.indexOf(now), 1);
    const turn = old.state === now.state ? [] : ['turned, scaled or given another clan or host'];
    return input(old.name, now.name, [...moveText(old.at, now.at), ...turn].join(', '));
  });
  return {
    inputs: [...changed, ...[...unpaired.values()].flat().map(({ name }) => input(undefined, name, 'added'))],
    renumbering: new Map([...renumbering].filter(([old, now]) => old !== now)),
  };
}

/** A golden of release 0.2.0 knows only the objects that it draws. */
function changedObjectsInView(
  before: Dump,
  after: Dump,
  input: (old: string | undefined, now: string | undefined, detail: string) => ChangedInput,
): ReturnType<typeof changedInputs> {
  const renumbering = new Map(findRenumbering(before, after));
  const fileOf = ({ mission }: Dump): string | undefined => mission?.files[mission.path];
  const differences = fileOf(before) === fileOf(after) ? [] : rankedDifferences(before, after, renumbering);
  const inputs = differences.flatMap(({ kind, draw: { source }, changes, isOfWholeObject }) => {
    const move = changes.find(({ rank }) => rank === Rank.Placement);
    if (!isNumbered(source.object) || !(move || isOfWholeObject)) return [];
    if (kind !== 'removed') return input(move && source.object, source.object, move?.text ?? 'came into view');
    const isStillThere =
      !renumbering.has(source.object) && after.origins?.objects.some(({ name }) => name === source.object);
    if (isStillThere) return input(source.object, source.object, 'went out of view');
    renumbering.set(source.object, null);
    return input(source.object, undefined, 'removed');
  });
  return { inputs: [...new Map(inputs.map((each) => [each.cause.accept, each])).values()], renumbering };
}
