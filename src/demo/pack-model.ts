import { groupBy } from '../core/collections.ts';
import { type Vec3, vec3 } from '../core/math.ts';
import type { MaterialPlan, ModelPlan, Shape } from './plan.ts';
import type { ReferenceInput } from './writers/byte-writer.ts';
import { Action, writeCtl } from './writers/ctl.ts';
import { type PartInput, writePrototype } from './writers/dat.ts';
import { type BatchInput, writeMsh } from './writers/msh.ts';
import type { NresEntryInput } from './writers/nres.ts';
import { writeBas, writeCpt, writeWear } from './writers/small-formats.ts';

const LIGHTMAPPED = 0x2000;
const FIRST_PERSON_SLOT = 4;
const LEANS_WITH_GROUND = 0x30;
/** How far the band that joins a building to the ground reaches out. */
const FOUNDATION_WIDTH = 1.5;

/** `materials` become the rows of the model's WEAR table. */
export function modelEntries(model: ModelPlan, materials: readonly MaterialPlan[]): NresEntryInput[] {
  const { name, channels, devices, points = [], effects = [], footprint, lightmap } = model;
  const rows = materials.map((material) => material.name);
  const nodes = model.nodes.map((node) => ({
    ...node,
    batches: batchesOf(node.shape ?? [], rows),
    otherSlots: {
      ...Object.fromEntries((node.coarseShapes ?? []).map((shape, i) => [i + 1, batchesOf(shape, rows)])),
      [FIRST_PERSON_SLOT]: batchesOf(node.firstPersonShape ?? [], rows),
    },
  }));
  const hullFlags = model.leansWithGround ? LEANS_WITH_GROUND : undefined;
  const onLoad = effects.map(({ effect }, index) => ({
    action: Action.EffectOnPoints,
    args: Array(3).fill(points.length + index),
    effect: effect.name,
  }));
  return [
    { name: `${name}.msh`, type: 'MESH', data: writeMsh({ nodes }) },
    { name: `${name}.wea`, type: 'WEAR', data: writeWear(rows, lightmap ? [lightmap.name] : []) },
    { name: `${name}.cpt`, type: 'CTPT', data: writeCpt([...points, ...effects]) },
    { name: `${name}.ctl`, type: 'CTLD', data: writeCtl({ channels, devices, onLoad, hullFlags }) },
    ...(footprint
      ? [{ name: `${name}.bas`, type: 'BASE', data: writeBas([footprint], [footprint.map(widened)]) }]
      : []),
  ];
}

function widened(corner: Vec3): Vec3 {
  return vec3.addScaled(corner, vec3.normalize(corner), FOUNDATION_WIDTH);
}

export function prototypeEntries({ name, role }: ModelPlan, archive: string): NresEntryInput[] {
  const member = (extension: string): ReferenceInput => ({ archive, name: `${name}.${extension}` });
  // The empty slot is the damage table's.
  const data = writePrototype([member('msh'), member('wea'), member('cpt'), undefined, member('ctl')]);
  if (role !== 'building') {
    return [
      { name, data, type: { vegetation: 'STAT', rock: 'STAT', chassis: 'BTLU', turret: 'EXTO', gun: 'EXTO' }[role] },
    ];
  }
  const body = { archive: 'objects.rlb', name: `${name}_body` };
  return [
    { name, type: 'FORT', data: writePrototype([body, member('bas')]) },
    { name: body.name, type: 'BTLU', data },
  ];
}

export function assemblyOf({ name, nodes }: ModelPlan): PartInput {
  const children = nodes.flatMap(({ carries }, attach) => (carries ? [{ ...assemblyOf(carries), attach }] : []));
  return { prototype: name, label: name, children };
}

/** One batch for each material, its polygons in the order given, which see-through ones rely on. */
function batchesOf(shape: Shape, rows: readonly string[]): BatchInput[] {
  const groups = groupBy(shape, ({ material: { name }, lightmapUvs }) => (lightmapUvs ? `${name} lightmapped` : name));
  return [...groups.values()].map((polygons) => batchOf(polygons, rows));
}

function batchOf(polygons: Shape, rows: readonly string[]): BatchInput {
  const [positions, normals, uvs, lightmapUvs, indices]: number[][] = [[], [], [], [], []];
  for (const polygon of polygons) {
    const first = positions.length / 3;
    for (let corner = 0; corner < polygon.points.length; corner++) {
      positions.push(...polygon.points[corner]);
      normals.push(...polygon.normals[corner]);
      uvs.push(...polygon.uvs[corner]);
      if (polygon.lightmapUvs) lightmapUvs.push(...polygon.lightmapUvs[corner]);
      if (corner >= 2 && !polygon.indices) indices.push(first, first + corner - 1, first + corner);
    }
    for (const corner of polygon.indices ?? []) indices.push(first + corner);
  }
  const [{ material, link }] = polygons;
  const batch = { positions, normals, uvs, indices, link, material: rows.indexOf(material.name) };
  const flags = material.batchFlags ?? 0;
  return lightmapUvs.length > 0
    ? { ...batch, lightmapUvs, lightmap: 0, flags: flags | LIGHTMAPPED }
    : { ...batch, flags };
}
