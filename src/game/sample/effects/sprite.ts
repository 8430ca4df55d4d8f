import { mod, vec3 } from '../../../core/math.ts';
import type { SpriteCommand } from '../../formats/fxid.ts';
import type { Visual } from '../../mission/effect-program.ts';
import { basisOf, placeCorners, QUAD_CORNERS, QUAD_UVS, toEffectSpace } from './billboard.ts';
import { hemisphereFacets } from './hemisphere.ts';
import { between, curveAt, isWithin, opacityAt, type Player, progressIn, vectorAt } from './player.ts';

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
