/** Each way in which a frame differs from its golden, with the tags (changed-inputs.ts) of what could have caused it. */

import { isDeepStrictEqual } from 'node:util';
import { sphereAround, transformSphere } from '../../core/geometry.ts';
import { vec3 } from '../../core/math.ts';
import { Rank, type RankedChange } from '../../frame/diff/by-name/draw-changes.ts';
import { type DrawDifference, drawName, isMirrored } from '../../frame/diff/by-name/draw-differences.ts';
import { FOUNDATION_OWNER, nameAfter, type Renumbering } from '../../frame/diff/by-name/renumbering.ts';
import { matchSequences } from '../../frame/diff/by-name/sequence-diff.ts';
import type { Frame } from '../../frame/frame.ts';
import { isNumbered } from '../../frame/object-names.ts';
import { rankedDifferences } from '../../game/dump/differences.ts';
import type { Dump } from '../../game/dump/schema.ts';
import type { PointLight } from '../../game/sample/sample-schema.ts';
import { Tag, tagOf } from './changed-inputs.ts';

interface Suspects {
  /** Each changed input with one of these tags is a cause. */
  readonly direct: readonly string[];
  /** These are causes only where none of them is one already, and no direct one changed. */
  readonly indirect: readonly string[];
}

export interface Symptom extends Suspects {
  readonly text: string;
  /** It may well lie out of view, so it adds no cause to a case that has one. */
  readonly isFaint?: boolean;
}

const ANYWHERE = [Tag.All, Tag.View];

/** `frame` is that of `after`. */
export function symptomsOf(before: Dump, after: Dump, frame: Frame, renumbering: Renumbering): Symptom[] {
  const renumbered = new Set(renumbering.values());
  /** Of a particle, a light or a sound, whose names run like `tower #7 beacon (effect 0.1) command 2`. */
  const ofEffect = (id: string, isOld: boolean): Suspects & { owners: string[] } => {
    const [, name = 'weather', effect = ''] = /^(.*? #\d+|weather) (\S+)/.exec(id) ?? [];
    const object = isOld ? nameAfter(renumbering, name) : name;
    const owners = [object, tagOf('effect', effect), ...(name.startsWith('lode #') ? [tagOf('mission')] : [])];
    const seeds = renumbered.has(object) ? [Tag.Chance, Tag.Numbering] : [Tag.Chance];
    return { owners, direct: [...owners, ...seeds], indirect: [Tag.Scene] };
  };
  const lightsOf = ({ environment, origins }: Dump): (PointLight & { source: string })[] =>
    ((environment.pointLights ?? []) as PointLight[]).map((light, at) => ({
      ...light,
      source: origins?.lights[at] ?? '',
    }));
  const lights = unpaired(lightsOf(before), lightsOf(after), ({ source, owner, ...light }) => light).map(
    ([light, isOld]) => ({
      ...light,
      direct: light.source ? ofEffect(light.source, isOld).owners : [],
    }),
  );
  const glareOf = ({ environment }: Dump): unknown => environment.bodies;
  const hasOtherGlare = !isDeepStrictEqual(glareOf(before), glareOf(after));
  const ofLighting = ({ index, draw }: DrawDifference): Suspects => {
    const { positions, world } = frame.draws[index];
    const bounds = lights.length > 0 && transformSphere(world, sphereAround(positions));
    const near = lights.filter(
      ({ position, range, owner, source }) =>
        bounds &&
        vec3.distance(position, bounds.center) <= range + bounds.radius &&
        (owner === null || source === '' || source.startsWith(`${draw.source.object} `)),
    );
    return {
      direct: [Tag.Daylight, ...near.flatMap(({ direct }) => direct)],
      indirect: near.length > 0 || hasOtherGlare ? [Tag.Scene] : [],
    };
  };

  const ofDraw = (difference: DrawDifference): Symptom[] => {
    const { kind, index, draw, was = draw, changes } = difference;
    const { object, part } = draw.source;
    const isOld = kind === 'removed';
    const named = (name: string): string => (isOld ? nameAfter(renumbering, name) : name);
    const [cell, building] = [/^cell \S+/, FOUNDATION_OWNER].map((pattern) => pattern.exec(part)?.[0]);
    const isEffect = /\bcommand \d+ /.test(part);
    const owners: Suspects = isEffect
      ? ofEffect(`${object} ${part}`, isOld)
      : {
          direct: [named(object), cell ?? named(building ?? object), ...(object === 'weather' ? [Tag.Chance] : [])],
          indirect: [
            ...(isNumbered(object) ? [tagOf('model')] : []),
            ...(object === 'light discs' || (object === 'sky' && hasOtherGlare) ? [Tag.Scene] : []),
          ],
        };
    const materials = [draw, was].map(({ material }) => tagOf('material', material ?? '-'));
    const textures = [...draw.textures, ...was.textures].map(({ name }) => tagOf('texture', name));
    const layers = draw.textures.slice(1).map(({ name }) => tagOf('layer', name));
    const isReshaped = changes.some(({ rank }) => rank === Rank.Placement || rank === Rank.Geometry);
    const onGround = !isNumbered(object) || changes[0].rank === Rank.Placement || isMirrored(draw) ? [Tag.Ground] : [];

    const suspectsOf = ({ rank, field, texture }: RankedChange): Suspects => {
      if (object === 'shadows') {
        if (rank === Rank.State) return { direct: [Tag.All], indirect: [] };
        return { direct: [...ANYWHERE, tagOf('shadow')], indirect: [Tag.Scene] };
      }
      if (field === 'texels') return { direct: [tagOf('texture', texture)], indirect: [...materials, Tag.All] };
      if (rank === Rank.Order || rank === Rank.Derived)
        return { direct: [], indirect: [...ANYWHERE, Tag.Scene, Tag.Chance, tagOf('material')] };
      const isShape = rank === Rank.Placement || (rank === Rank.Geometry && field !== 'uvs');
      // A texture's file also holds its pages, and one that is missing has a stand-in.
      const isOfTexture = field === 'uvs' || (rank === Rank.State && new Set(textures).size > draw.textures.length);
      const light = rank === Rank.Shading ? ofLighting(difference) : undefined;
      return {
        direct: [
          ...(rank === Rank.State && object !== 'water' ? [Tag.All] : ANYWHERE),
          ...owners.direct,
          ...(isShape ? [] : materials),
          ...(isOfTexture ? textures : []),
          ...(light?.direct ?? (isShape ? [] : layers)),
        ],
        indirect: [
          ...owners.indirect,
          ...(light?.indirect ?? []),
          // All materials draw their random phases from one generator.
          ...(!isShape && was.materialPhase !== draw.materialPhase ? [Tag.Chance, Tag.Numbering] : []),
          ...(isReshaped || rank === Rank.Presence ? onGround : []),
        ],
      };
    };
    return changes.map((change) => {
      const { direct, indirect } = suspectsOf(change);
      return { direct, indirect, text: `${drawName(index, draw)}: ${change.text}`, isFaint: object === 'shadows' };
    });
  };

  const sounds = unpaired(before.sounds, after.sounds).map(([{ id, name }, isOld]): Symptom => {
    const { direct, indirect } = ofEffect(String(id), isOld);
    return { direct: [...direct, ...ANYWHERE, tagOf('sound', String(name))], indirect, text: `the sound ${id}` };
  });
  const views = Object.entries(before.camera.views)
    .filter(([name, view]) => !isDeepStrictEqual(view, after.camera.views[name] ?? view))
    .map(([name]) => ({
      direct: ANYWHERE,
      indirect: name.startsWith('mirrored-') ? [Tag.Ground] : [],
      text: `the view ${name}`,
    }));
  return [...rankedDifferences(before, after, renumbering).flatMap(ofDraw), ...sounds, ...views];
}

/** What only one of two lists holds, and whether that is the first. */
function unpaired<Item>(
  before: readonly Item[],
  after: readonly Item[],
  partOf: (item: Item) => unknown = (item) => item,
): [Item, isOld: boolean][] {
  const [olds, nows] = [before, after].map((items) => items.map((item) => JSON.stringify(partOf(item))));
  const { removed, added } = matchSequences(olds, nows);
  return [
    ...removed.map((at): [Item, boolean] => [before[at], true]),
    ...added.map((at): [Item, boolean] => [after[at], false]),
  ];
}
