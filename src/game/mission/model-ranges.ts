import { remember } from '../../core/collections.ts';
import { pointAt } from '../../core/math.ts';
import type { Texture } from '../../frame/texture.ts';
import { raise } from '../counters.ts';
import { BatchFlag, type Mesh, type MeshBatch } from '../formats/msh.ts';
import { foldCase } from '../formats/names.ts';
import type { Wear } from '../formats/wear.ts';
import type { Rules } from '../rules.ts';
import type { Place } from './game-reader.ts';
import { DEFAULT_MATERIAL, type Loader, type MaterialUse } from './materials.ts';
import { buildSurface, type Surface, type SurfaceVertex } from './surface.ts';

/** These two hold one animation block for each clan's emblem. */
const EMBLEM_MATERIALS = ['b_lbl_01', 'r_lbl_01'];

const LEVEL_COUNT = 4;

/** One batch of a model, ready to be lit and drawn. */
export interface ModelRange {
  /** Says which node and batch this is. */
  readonly name: string;
  readonly node: number;
  readonly flags: number;
  /** For a portal, the node beyond it. */
  readonly link: number | null;
  readonly firstIndex: number;
  readonly surface: Surface;
  readonly materialUse: MaterialUse;
  readonly lightmap: Texture | null;
}

export interface Model {
  /** Of the mesh. */
  readonly place: Place;
  readonly mesh: Mesh;
  readonly wear: Wear | null;
  /** Names a mounted part within its object; null for the root. */
  readonly partName: string | null;
  readonly clan: number;
}

export interface ModelLoader extends Loader {
  readonly lodRule: Rules['model-lod'];
}

/** All objects of one model share its surfaces. */
const surfaces = new WeakMap<MeshBatch, Surface>();

/**
 * What an outside view draws of an intact model, at each level of detail from 0 to 3. Under `model-lod=finest` there is
 * only level 0, and the materials of the others are not read.
 */
export function modelLevels(model: Model, loader: ModelLoader): ModelRange[][] {
  const { reader, lodRule } = loader;
  const byNode = model.mesh.nodes.map((node, index) => {
    if (node.slot === null) raise(reader.coverage, 'node_without_slot');
    // Node 0 of a mounted part is its socket.
    const isDrawn = model.partName === null || index > 0;
    let finer: ModelRange[] = [];
    return [node.slot, ...(lodRule === 'finest' ? [] : node.coarseSlots)].map((slot) => {
      if (slot !== null && isDrawn) finer = slotRanges(model, index, slot, loader);
      return slot !== null || lodRule === 'size-fallback' ? finer : [];
    });
  });
  const levelCount = lodRule === 'finest' ? 1 : LEVEL_COUNT;
  return Array.from({ length: levelCount }, (_, level) => byNode.flatMap((levels) => levels[level]));
}

/** What a unit's own camera sees of one of its models. A node without such a slot shows nothing. */
export function firstPersonRanges(model: Model, loader: Loader): ModelRange[] {
  return model.mesh.nodes.flatMap(({ firstPersonSlot }, node) =>
    firstPersonSlot === null ? [] : slotRanges(model, node, firstPersonSlot, loader),
  );
}

function slotRanges(model: Model, nodeIndex: number, slot: number, loader: Loader): ModelRange[] {
  const { reader } = loader;
  const { mesh } = model;
  const node = mesh.nodes[nodeIndex];
  const { firstBatch, batchCount } = mesh.slots[slot];
  const nodeName = node.name === '' ? `node ${nodeIndex}` : `${node.name} (node ${nodeIndex})`;

  return mesh.batches.slice(firstBatch, firstBatch + batchCount).flatMap((batch, offset) => {
    const isSuppressed = batch.flags & BatchFlag.Portal && batch.flags & BatchFlag.Suppressed;
    if (batch.indexCount === 0 || isSuppressed) return [];
    reader.count('missionBatches', 1);
    reader.count('missionTriangles', batch.indexCount / 3);
    const name = `${model.partName ?? ''} ${nodeName} batch ${firstBatch + offset}`.trim();
    const surface = remember(surfaces, batch, () => surfaceOf(mesh, batch));
    if (!Number.isFinite(surface.bounds.radius)) {
      const message = `${model.place.entry} ${name} has a position that is not finite`;
      reader.warn('non_finite_geometry_skipped', model.place, message);
      return [];
    }
    if (mesh.hasVertexColors) raise(reader.coverage, 'msh_type16_colors_unsupported');
    const materialUse = materialUseOf(model, batch, loader);
    const lightmap = lightmapOf(model, batch, loader);
    const { flags, link, firstIndex } = batch;
    return [{ name, node: nodeIndex, flags, link, firstIndex, surface, materialUse, lightmap }];
  });
}

function surfaceOf(mesh: Mesh, batch: MeshBatch): Surface {
  const { positions, normals, uvs, lightmapUvs } = mesh;
  const vertexOf = (index: number): SurfaceVertex => {
    const v = batch.baseVertex + index;
    const uv = [uvs[2 * v], uvs[2 * v + 1], lightmapUvs?.[2 * v] ?? 0, lightmapUvs?.[2 * v + 1] ?? 0];
    return { position: pointAt(positions, v), normal: pointAt(normals, v), uv };
  };
  return buildSurface(mesh.indices.subarray(batch.firstIndex, batch.firstIndex + batch.indexCount), vertexOf).surface;
}

function materialUseOf(model: Model, batch: MeshBatch, { reader, catalog }: Loader): MaterialUse {
  const name = model.wear?.materials[batch.materialRow];
  if (name === undefined) {
    const message = `${model.place.entry} names row ${batch.materialRow}, which its material table lacks`;
    if (model.wear) reader.warn('material_missing', model.place, message);
    return catalog.use(DEFAULT_MATERIAL);
  }
  const byFraction = (batch.flags & BatchFlag.SampledByFraction) !== 0;
  if (byFraction) raise(reader.coverage, 'material_fraction_approx');
  const isEmblem = EMBLEM_MATERIALS.includes(foldCase(name));
  if (isEmblem) raise(reader.coverage, 'clan_emblem_approx');
  return catalog.use(name, isEmblem ? model.clan : 0, byFraction);
}

function lightmapOf(model: Model, { lightmapRow }: MeshBatch, { reader, catalog }: Loader): Texture | null {
  if (lightmapRow === null || !model.mesh.lightmapUvs) return null;
  const name = model.wear?.lightmaps[lightmapRow];
  if (name !== undefined) return catalog.lightmap(name);
  const message = `${model.place.entry} names lightmap row ${lightmapRow}, which its material table lacks`;
  reader.warn('lightmap_missing', model.place, message);
  return null;
}
