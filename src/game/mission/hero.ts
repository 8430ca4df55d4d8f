import { remember } from '../../core/collections.ts';
import { foldCase } from '../formats/names.ts';
import { ClanType, ObjectKind } from '../formats/tma.ts';
import type { Mission } from './mission.ts';
import { Files } from './resources.ts';

const heroes = new WeakMap<Mission['objects'], number[]>();

/** The numbers of the heroes of player clans. A mission starts in the view of the first. */
export function heroesOf(mission: Mission): number[] {
  return remember(heroes, mission.objects, () => {
    // A saved game holds neither the types of units nor their clans, so the mission's own file is asked.
    const reader = mission.openReader();
    const { objects = [], clanTypes = [] } = reader.file(Files.mission, mission.path) ?? {};
    const placed = objects.flatMap(({ kind, clan, resource }, index) => {
      const isPlayers = kind === ObjectKind.Unit && clanTypes[clan] === ClanType.Player;
      const assembly = isPlayers ? reader.file(Files.assembly, resource) : null;
      return assembly?.isHero && assembly.parts.length > 0 ? { index, root: assembly.parts[0].prototype } : [];
    });
    if (!mission.save) return placed.map(({ index }) => index).filter((index) => index < mission.objects.length);
    const root = placed.length > 0 ? foldCase(placed[0].root) : null;
    return mission.objects.flatMap(({ source }, index) =>
      source.kind === ObjectKind.Unit && foldCase(source.resource) === root ? index : [],
    );
  });
}

export function isHero(mission: Mission, object: number): boolean {
  return mission.objects[object].source.assembly?.isHero || heroesOf(mission).includes(object);
}
