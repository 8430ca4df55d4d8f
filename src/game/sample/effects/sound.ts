import { f32, lerp, transformPoint, type Vec3 } from '../../../core/math.ts';
import { type PlayableSound, SoundMode } from '../../mission/effect-program.ts';
import type { SoundLog, SoundSource } from '../sounds.ts';
import { between, isWithin, type Player, progressIn } from './player.ts';

export function soundSource(command: PlayableSound, id: string, position: Vec3, progress: number): SoundSource {
  const { reference, distance, frequencyRatio } = command;
  return {
    id,
    archive: reference.archive,
    name: reference.entry,
    loop: command.mode === SoundMode.Loop,
    position: position.map(f32),
    volume: 1,
    min_distance: distance.from,
    max_distance: Number.isFinite(distance.to) ? distance.to : null,
    frequency_ratio: f32(lerp(frequencyRatio.from, frequencyRatio.to, progress)),
    positional: true,
    seconds: command.seconds,
  };
}

/** Each command of each effect is a source of its own, even when it shares a sample with another. */
export function soundPlayer(command: PlayableSound, id: string, log: SoundLog): Player {
  const { window } = command;
  let previous = 0;
  return {
    update({ phase, matrix }) {
      const progress = progressIn(window, phase);
      const source = soundSource(command, id, transformPoint(matrix, between(command.position, progress)), progress);
      // A phase of 1 counts as 0, so that a one-shot can start again in the next cycle.
      const current = phase === 1 ? 0 : phase;
      const isOver = source.loop ? !isWithin(window, phase) : phase < 0;
      const begins = source.loop ? !log.playing(id) : previous <= window.from && window.from < current;
      previous = current;

      if (isOver || ![...source.position, source.frequency_ratio].every(Number.isFinite)) log.stop(id);
      else if (begins) log.start('control_sound_start', source);
      else log.update(source);
    },
  };
}
