import { remember, sumOf } from '../../core/collections.ts';
import { raise } from '../counters.ts';
import type { ControlPoint } from '../formats/cpt.ts';
import type { Control } from '../formats/ctl.ts';
import type { AssemblyPart } from '../formats/dat.ts';
import { type Motor, motorsOf, nodeFrames } from './channels.ts';
import { type GameReader, type Place, placeOfEntry } from './game-reader.ts';
import { type Model, type ModelLoader, type ModelRange, modelLevels } from './model-ranges.ts';
import type { MountedMesh } from './pose.ts';
import { type Prototype, PrototypeClass, REGISTRY, resolvePrototype, slotOf } from './prototypes.ts';
import { Entries } from './resources.ts';

/** One drawn model of an object: its body, or a turret or gun on it. */
export interface Component extends MountedMesh {
  readonly prototype: Prototype;
  readonly model: Model;
  /** At the finest level of detail. */
  readonly ranges: readonly ModelRange[];
  /** At levels 1 to 3; empty under `model-lod=finest`. */
  readonly coarseRanges: readonly (readonly ModelRange[])[];
  readonly control: Control | null;
  /** By node. */
  readonly initialFrames: readonly number[];
  readonly motors: readonly Motor[];
}

const motors = new WeakMap<Control, Motor[]>();

interface PartList {
  /** Of the object. */
  readonly name: string;
  /** Where the list of parts was read. */
  readonly place: Place;
  readonly parts: readonly AssemblyPart[];
  readonly clan: number;
}

/**
 * The root, and each turret or gun whose parent is drawn. Engines, armour and ammunition have meshes and never show.
 */
export function loadComponents({ name, place, parts, clan }: PartList, loader: ModelLoader): Component[] {
  const { reader } = loader;
  const components: Component[] = [];
  const componentOfPart = new Map<number, number>();
  for (const [index, part] of parts.entries()) {
    const carrier = part.parent === null ? null : componentOfPart.get(part.parent);
    if (carrier === undefined) continue;
    const user = `${name}: part "${part.prototype}"`;
    const prototype = resolvePrototype(reader, part.prototype, user);
    if (!prototype || (carrier !== null && prototype.class !== PrototypeClass.MountedPart)) continue;

    const mount = carrier === null ? null : { component: carrier, node: part.socket };
    if (mount && !(mount.node in components[mount.component].mesh.nodes)) {
      reader.warn('object_part_skipped', place, `${user} sits on node ${mount.node}, which its carrier lacks`);
      continue;
    }
    const component = loadComponent({ prototype, mount, clan, index, user }, loader);
    if (!component) continue;
    componentOfPart.set(index, components.length);
    components.push(component);
  }
  return components;
}

interface PartRequest extends Pick<Component, 'prototype' | 'mount'> {
  readonly clan: number;
  /** In the object's list of parts. */
  readonly index: number;
  /** Names the part in warnings. */
  readonly user: string;
}

function loadComponent({ prototype, mount, clan, index, user }: PartRequest, loader: ModelLoader): Component | null {
  const { reader } = loader;
  const meshSlot = slotOf(prototype, '.msh');
  if (!meshSlot) reader.warn('object_part_skipped', { file: REGISTRY, entry: prototype.name }, `${user} has no mesh`);
  const mesh = meshSlot && reader.entry(Entries.mesh, meshSlot);
  if (!meshSlot || !mesh) return null;
  reader.count('missionNodes', mesh.nodes.length);
  raise(reader.coverage, 'model_lod_approx');

  const wearSlot = slotOf(prototype, '.wea') ?? { ...meshSlot, entry: meshSlot.entry.replace(/\.msh$/i, '.wea') };
  const partName = mount && `${prototype.name} (part ${index})`;
  const model = {
    place: placeOfEntry(meshSlot),
    mesh,
    wear: reader.entry(Entries.meshMaterials, wearSlot),
    partName,
    clan,
  };
  const controlSlot = slotOf(prototype, '.ctl');
  const control = controlSlot && reader.entry(Entries.control, controlSlot);
  const running = control ? remember(motors, control, () => motorsOf(control)) : [];
  // Each frame goes through these again.
  if (control && running.length > 0)
    reader.count('missionNodes', control.channels.length + sumOf(running, ({ channels }) => channels.length));
  const [ranges, ...coarseRanges] = modelLevels(model, loader);
  return {
    prototype,
    mesh,
    mount,
    model,
    ranges,
    coarseRanges,
    control,
    initialFrames: nodeFrames(control?.channels ?? [], mesh.nodes.length, { coverage: reader.coverage }),
    motors: running,
  };
}

/** Empty for a model that has none, or whose file of them cannot be read. */
export function controlPointsOf({ prototype }: Component, reader: GameReader): readonly ControlPoint[] {
  const slot = slotOf(prototype, '.cpt');
  return (slot && reader.entry(Entries.controlPoints, slot)) ?? [];
}
