import { cos, mod, sin, type Vec3, vec3 } from '../../../core/math.ts';
import type { SpriteCommand } from '../../formats/fxid.ts';
import { hemisphereGrid, type Visual } from '../../mission/effect-program.ts';
import { basisOf, placeCorners, QUAD_CORNERS, QUAD_UVS, toEffectSpace } from './billboard.ts';
import { between, curveAt, type Facet, isWithin, opacityAt, type Player, progressIn, vectorAt } from './player.ts';

/** Plays a sprite, a glow or a hemisphere. */
export function spritePlayer(command: Visual<SpriteCommand>): Player {
  const { window, reach, hemisphere, material, materialPhase: phases } = command;
  const shapes = hemisphere ? hemisphereFacets(hemisphere) : [{ corners: QUAD_CORNERS, uvs: QUAD_UVS }];
  return {
    facets({ phase, seconds, matrix }, worldEye) {
      if (!isWithin(window, phase)) return [];
      const progress = progressIn(window, phase, 1);
      const eye = toEffectSpace(matrix, worldEye);
      const x = reach === null ? progress : Math.min(1, (progress * vec3.length(eye)) / reach);
      const position = vectorAt(command.position, x);
      const basis = basisOf(command.orientation, between(command.axis, x), vec3.subtract(eye, position));
      if (!basis) return [];

      const billboard = { position, size: vectorAt(command.size, x), basis };
      const opacity = opacityAt(command.opacity, x);
      // A negative start plays the material by the clock instead of by the window.
      const materialPhase = mod(
        curveAt({ ...phases, from: Math.max(phases.from, 0) }, phases.from < 0 ? seconds : progress),
        1,
      );
      return shapes.map(({ corners, uvs }, index) => ({
        name: hemisphere ? `facet ${index}` : 'sprite',
        corners: placeCorners(matrix, billboard, corners),
        uvs,
        material,
        materialPhase,
        opacity,
      }));
    },
  };
}

const CAP_UVS = [0.5, 0.99, 0, 0, 0.99, 0];

type FacetShape = Pick<Facet, 'corners' | 'uvs'>;

/** A unit hemisphere about +Z as quads and a cap of triangles. */
export function hemisphereFacets({ shape, texturePerFacet }: NonNullable<SpriteCommand['hemisphere']>): FacetShape[] {
  const { sectorCount, ringCount } = hemisphereGrid(shape);
  const point = (ring: number, sector: number): Vec3 => {
    const polar = (ring * Math.PI) / (2 * ringCount);
    const azimuth = (sector * 2 * Math.PI) / sectorCount;
    return [sin(polar) * sin(azimuth), sin(polar) * cos(azimuth), cos(polar)];
  };
  const facet = (corners: Vec3[], ownUvs: number[]): FacetShape => ({
    corners,
    uvs: texturePerFacet ? ownUvs : corners.flatMap(([x, y]) => [(x + 1) / 2, (y + 1) / 2]),
  });

  const sectors = Array.from({ length: sectorCount }, (_, sector) => sector);
  const rings = Array.from({ length: ringCount - 1 }, (_, ring) => ring + 1);
  return [
    ...sectors.flatMap((s) =>
      rings.map((r) => facet([point(r, s), point(r, s + 1), point(r + 1, s + 1), point(r + 1, s)], QUAD_UVS)),
    ),
    ...sectors.map((s) => facet([[0, 0, 1], point(1, s + 1), point(1, s)], CAP_UVS)),
  ];
}
