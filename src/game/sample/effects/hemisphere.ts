import { cos, sin, type Vec3 } from '../../../core/math.ts';
import { hemisphereGrid } from '../../mission/effect-program.ts';
import { QUAD_UVS } from './billboard.ts';

const CAP_UVS = [0.5, 0.99, 0, 0, 0.99, 0];

export interface HemisphereMesh {
  readonly corners: readonly Vec3[];
  readonly uvs: number[];
}

/** A unit hemisphere about +Z as quads and a cap of triangles.  */
export function hemisphereFacets({
  shape,
  texturePerFacet,
}: {
  shape: number;
  texturePerFacet: boolean;
}): HemisphereMesh[] {
  const { sectorCount, ringCount } = hemisphereGrid(shape);
  const point = (ring: number, sector: number): Vec3 => {
    const polar = (ring * Math.PI) / (2 * ringCount);
    const azimuth = (sector * 2 * Math.PI) / sectorCount;
    return [sin(polar) * sin(azimuth), sin(polar) * cos(azimuth), cos(polar)];
  };
  const facet = (corners: Vec3[], ownUvs: number[]): HemisphereMesh => ({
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
