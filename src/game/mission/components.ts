import type { Coverage } from '../../core/coverage.ts';
import { clamp, lerp } from '../../core/math.ts';
import { raise } from '../counters.ts';
import { ChannelFlag, type Control, type ControlChannel } from '../formats/ctl.ts';
import type { AssemblyPart } from '../formats/dat.ts';
import { type Place, placeOfEntry } from './game-reader.ts';
import { type ModelLoader, type ModelRange, modelLevels } from './model-ranges.ts';
import type { MountedMesh } from './pose.ts';
import { type Prototype, PrototypeClass, placeOfPrototype, resolvePrototype, slotOf } from './prototypes.ts';
import { Entries } from './resources.ts';

/** One drawn model of an object: its body, or a turret or gun on it. */
export interface Component extends MountedMesh {
  readonly prototype: Prototype;
  /** At the finest level of detail. */
  readonly ranges: readonly ModelRange[];
  /** At levels 1 to 3; empty under `model-lod=finest`. */
  readonly coarseRanges: readonly (readonly ModelRange[])[];
  readonly control: Control | null;
  /** By node. */
  readonly initialFrames: readonly number[];
}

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
  if (!meshSlot) reader.warn('object_part_skipped', placeOfPrototype(prototype.name), `${user} has no mesh`);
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
  const [ranges, ...coarseRanges] = modelLevels(model, loader);
  return {
    prototype,
    mesh,
    mount,
    ranges,
    coarseRanges,
    control,
    initialFrames: initialFrames(control?.channels ?? [], mesh.nodes.length, reader.coverage),
  };
}

/** The frame at which each node starts. Doors stand half open and turrets centred, so frame 0 alone is wrong. */
export function initialFrames(channels: readonly ControlChannel[], nodeCount: number, coverage: Coverage): number[] {
  const frames: number[] = Array(nodeCount).fill(0);
  for (const channel of channels) {
    if (channel.flags & ChannelFlag.Inactive) continue;
    const frame = lerp(channel.firstFrame, channel.lastFrame, initialShare(channel));
    if (channel.node >= 0 && channel.node < nodeCount && frame >= 0) frames[channel.node] = frame;
    else raise(coverage, 'control_channel_skipped');
  }
  return frames;
}

function initialShare({ initialValue, flags }: ControlChannel): number {
  const share = flags & ChannelFlag.Wraps ? wrappedOnce(initialValue) : clamp(initialValue, 0, 1);
  return flags & ChannelFlag.Inverted ? 1 - share : share;
}

function wrappedOnce(value: number): number {
  if (value > 1) return value - 1;
  return value < 0 ? value + 1 : value;
}
