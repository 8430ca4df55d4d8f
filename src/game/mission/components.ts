import type { Coverage } from '../../core/coverage.ts';
import { clamp, column, lerp } from '../../core/math.ts';
import { raise } from '../counters.ts';
import { ChannelFlag, type Control, type ControlChannel, parseControl } from '../formats/ctl.ts';
import type { AssemblyPart } from '../formats/dat.ts';
import { type Mesh, parseMesh } from '../formats/msh.ts';
import { parseWear } from '../formats/wear.ts';
import type { GameReader } from './game-reader.ts';
import type { MaterialCatalog } from './materials.ts';
import { type ModelRange, modelRanges } from './model-ranges.ts';
import { type Jointed, localMatrix } from './pose.ts';
import { type Prototype, PrototypeClass, resolvePrototype, slotOf } from './prototypes.ts';

/** One drawn model of an object: its body, or a turret or gun on it. */
export interface Component extends Jointed {
  readonly prototype: Prototype;
  readonly ranges: readonly ModelRange[];
  readonly control: Control | null;
  /** By node. */
  readonly initialFrames: readonly number[];
}

interface Blueprint {
  readonly name: string;
  readonly parts: readonly AssemblyPart[];
  readonly clan: number;
}

/** The root, and each turret or gun whose parent is drawn. Engines, armour and ammunition have meshes and never show. */
export function loadComponents(
  { name, parts, clan }: Blueprint,
  reader: GameReader,
  catalog: MaterialCatalog,
): Component[] {
  const components: Component[] = [];
  const componentOfPart = new Map<number, number>();
  for (const [index, part] of parts.entries()) {
    const carrier = part.parent === null ? null : componentOfPart.get(part.parent);
    if (carrier === undefined) continue;
    const prototype = resolvePrototype(reader, part.prototype);
    if (prototype && carrier !== null && prototype.class !== PrototypeClass.MountedPart) continue;

    const mount = carrier === null ? null : { component: carrier, node: part.socket };
    const hasSocket = !mount || part.socket in components[mount.component].mesh.nodes;
    const component = prototype && hasSocket && loadComponent({ prototype, mount, clan, index }, reader, catalog);
    if (component) {
      componentOfPart.set(index, components.length);
      components.push(component);
    } else {
      const cause = hasSocket ? 'has no mesh' : `sits on node ${part.socket}, which its carrier lacks`;
      reader.warn(
        'object_part_skipped',
        `${name}: part "${part.prototype}" ${prototype ? cause : 'is not in objects.rlb'}`,
      );
    }
  }
  return components;
}

function loadComponent(
  { prototype, mount, clan, index }: Pick<Component, 'prototype' | 'mount'> & { clan: number; index: number },
  reader: GameReader,
  catalog: MaterialCatalog,
): Component | null {
  const meshSlot = slotOf(prototype, '.msh');
  const mesh = meshSlot && reader.entry(meshSlot, parseMesh);
  if (!meshSlot || !mesh) return null;
  reader.count('missionNodes', mesh.nodes.length);
  if (!mount && rootIsOffOrigin(mesh)) raise(reader.coverage, 'msh_root_translation_unverified');
  raise(reader.coverage, 'model_lod_approx');

  const wearSlot = slotOf(prototype, '.wea') ?? { ...meshSlot, entry: meshSlot.entry.replace(/\.msh$/i, '.wea') };
  const partName = mount && `${prototype.name} (part ${index})`;
  const model = {
    name: meshSlot.entry,
    mesh,
    wear: reader.entry(wearSlot, parseWear),
    partName,
    clan,
  };
  const controlSlot = slotOf(prototype, '.ctl');
  const control = controlSlot && reader.entry(controlSlot, parseControl, 'control_unreadable');
  return {
    prototype,
    mesh,
    mount,
    ranges: modelRanges(model, reader, catalog),
    control,
    initialFrames: initialFrames(control?.channels ?? [], mesh.nodes.length, reader.coverage),
  };
}

/** The two builds that were studied disagree on whether such an offset counts. */
function rootIsOffOrigin(mesh: Mesh): boolean {
  return mesh.nodes.length > 0 && column(localMatrix(mesh, mesh.nodes[0], 0), 3).some((value) => value !== 0);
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
