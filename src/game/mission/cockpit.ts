import { byCodeUnits, remember } from '../../core/collections.ts';
import { mergeCoverage } from '../../core/coverage.ts';
import { InputError } from '../../core/errors.ts';
import { raise } from '../counters.ts';
import { NodeFlag } from '../formats/msh.ts';
import type { Rules } from '../rules.ts';
import { type Loader, MaterialCatalog } from './materials.ts';
import type { Cockpit, Mission } from './mission.ts';
import { firstPersonRanges } from './model-ranges.ts';

const withCockpits = new WeakMap<Mission, Map<number, Mission>>();

/**
 * In a unit's own view, the mission gains that unit's first-person geometry, and the files and materials of it.
 * No other view reads those, so a flaw in them costs no other frame.
 */
export function withCockpit(
  mission: Mission,
  viewer: { readonly object: number; readonly isInside: boolean } | null | undefined,
  rules: Pick<Rules, 'first-person'>,
): Mission {
  if (!viewer?.isInside || rules['first-person'] === 'off' || !mission.objects[viewer.object]) return mission;
  const { object } = viewer;
  const known = remember(withCockpits, mission, () => new Map());
  return remember(known, object, () => loadCockpit(mission, object));
}

function loadCockpit(mission: Mission, object: number): Mission {
  const { cockpit, reader, catalog } = readCockpit(mission, object);
  const keys = new Set(mission.materialUses.map(({ key }) => key));
  const files = [...Object.entries(mission.files), ...reader.hashes];
  return {
    ...mission,
    cockpit,
    files: Object.fromEntries(files.sort(([a], [b]) => byCodeUnits(a, b))),
    missing: [...new Set([...mission.missing, ...reader.missing])].sort(),
    materials: new Map([...catalog.materials, ...mission.materials]),
    materialUses: [...mission.materialUses, ...[...catalog.uses.values()].filter(({ key }) => !keys.has(key))],
    coverage: mergeCoverage(mission.coverage, reader.coverage),
    warnings: [...new Set([...mission.warnings, ...reader.problems.map(({ message }) => message)])],
  };
}

/** With the reader and the catalog that hold what it needed. */
export function readCockpit(mission: Mission, object: number): Loader & { cockpit: Cockpit } {
  const reader = mission.openReader();
  const catalog = new MaterialCatalog(reader);
  const { name, components } = mission.objects[object];
  const ranges = components.flatMap(({ model }, component) =>
    firstPersonRanges(model, { reader, catalog }).map((range) => ({
      component,
      range,
      isShell: (model.mesh.nodes[range.node].flags & NodeFlag.CockpitShell) !== 0,
    })),
  );
  const refusal = reader.problems.find(({ counter }) => counter === null);
  if (refusal) throw new InputError(`the cockpit of ${name}: ${refusal.message}`);
  raise(reader.coverage, 'first_person_approx');
  return { reader, catalog, cockpit: { object, ranges: ranges.sort((a, b) => Number(a.isShell) - Number(b.isShell)) } };
}
