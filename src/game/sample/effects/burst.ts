import { mod } from '../../../core/math.ts';
import type { BurstCommand } from '../../formats/fxid.ts';
import type { Visual } from '../../mission/effect-program.ts';
import type { EffectRandom } from '../random.ts';
import { particleFacet } from './particle.ts';
import { isWithin, type Player, progressIn } from './player.ts';

/** The world's default, in units a second squared. */
const GRAVITY = 10;
/** The index of a matrix's Z translation. */
const ORIGIN_Z = 14;
/** Just under 1, since at 1 a looping material would be back at its first key. */
const LAST_MATERIAL_PHASE = 0.99;

/** Plays groups of particles, each group starting a little later in the window than the one before. */
export function burstPlayer(command: Visual<BurstCommand>, random: EffectRandom): Player {
  const { window, life, groups: groupCount, copies, materialRate, gravity } = command;
  const groups = Array.from({ length: groupCount }, () => ({
    noises: Array.from({ length: copies }, () => ({
      position: random.noise3(command.position.jitter),
      size: random.noise3(command.size.jitter),
    })),
    fallSeconds: 0,
    /** The drop that the next update adds, so that a group is drawn once before it starts to fall. */
    owedSeconds: 0,
  }));

  /** How far into its life a group is, as a share of the window; null when it is not alive. */
  const timeOf = (group: number, phase: number): number | null => {
    if (!isWithin(window, phase) || window.from === window.to) return null;
    const time = progressIn(window, phase) - ((1 - life) * group) / groupCount;
    return time >= 0 && time <= life ? time : null;
  };

  return {
    update({ phase, deltaSeconds }) {
      for (const [index, group] of groups.entries()) {
        group.fallSeconds += group.owedSeconds;
        group.owedSeconds = timeOf(index, phase) === null ? 0 : deltaSeconds;
      }
    },
    facets: ({ phase, matrix: owner }, eye) =>
      groups.flatMap(({ noises, fallSeconds }, group) => {
        const time = timeOf(group, phase);
        if (time === null) return [];
        const drop = 0.5 * gravity * GRAVITY * fallSeconds * fallSeconds;
        const matrix = owner.with(ORIGIN_Z, owner[ORIGIN_Z] - drop);
        const played = materialRate > 1 ? mod(time * materialRate, 1) : time / materialRate;
        const materialPhase = played >= 1 ? LAST_MATERIAL_PHASE : Math.max(played, 0);
        return noises.flatMap((noise, copy) =>
          particleFacet(command, { index: group * copies + copy, matrix, noise, age: time / life, materialPhase }, eye),
        );
      }),
  };
}
