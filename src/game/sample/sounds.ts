import { f32, pow, unit, type Vec3, vec3 } from '../../core/math.ts';
import type { Camera } from '../camera/camera.ts';
import type { SoundEvent } from './sample-schema.ts';

type Listener = Pick<Camera, 'eye' | 'forward' | 'up'>;

/** DirectSound counts in hundredths of a decibel, and this is its silence. */
const SILENT_LEVEL = -10_000;
/** What a sound loses with each doubling of its distance. */
const LEVEL_PER_DOUBLING = 1000;
const WIDEST_PAN = 4000;

const gainOf = (level: number): number => pow(10, level / 2000);

/** Full up to `min`, and silent beyond `max`. */
function levelAt(distance: number, min: number, max: number | null): number {
  const fades = min > 0 && max !== null && max > min && distance > min;
  if (!fades) return 0;
  if (distance > max) return SILENT_LEVEL;
  return Math.max(SILENT_LEVEL, Math.round(LEVEL_PER_DOUBLING * f32(Math.log2(min / distance))));
}

/** The game's range and pan for one positional source. `max` is null when it is unbounded. */
export function hear(
  { eye, forward, up }: Listener,
  position: Vec3,
  min: number,
  max: number | null,
): NonNullable<SoundEvent['heard']> {
  const distance = vec3.distance(position, eye);
  const level = levelAt(distance, min, max);
  const rightwards = unit(vec3.cross(forward, up));
  const towards = unit(vec3.subtract(position, eye));
  const pan = rightwards && towards ? Math.round(WIDEST_PAN * vec3.dot(rightwards, towards)) : 0;
  const gain = gainOf(level);
  // A pan only turns the far side down.
  const left = f32(gain * gainOf(-Math.max(pan, 0)));
  const right = f32(gain * gainOf(Math.min(pan, 0)));
  // Adding 0 turns -0 into 0.
  return { distance: f32(distance), level: level + 0, gain, pan: pan + 0, left, right };
}

export interface SoundSource extends Omit<SoundEvent, 'action' | 'time_ms' | 'volume_level' | 'heard'> {
  readonly positional: boolean;
  /** The length of a one-shot's sample. */
  readonly seconds: number;
}

interface PlayingSound {
  source: SoundSource;
  readonly startMs: number;
  /** What is logged when it ends; null for nothing. */
  readonly endAction: SoundEvent['action'] | null;
}

const END_ACTIONS = { control_sound_start: 'control_sound_stop', StartLoop: 'StopLoop', OneShot: null } as const;

/** Keeps the sources that play, and logs what happens to them. Nothing is ever played. */
export class SoundLog {
  readonly #playingSounds = new Map<string, PlayingSound>();
  #log: SoundEvent[] = [];
  #listener: Listener = { eye: [0, 0, 0], forward: [0, 1, 0], up: [0, 0, 1] };
  #nowMs = 0;

  /** Comes before anything else in a step, since the step's events are heard from here. */
  listen(listener: Listener, nowMs: number): void {
    this.#listener = listener;
    this.#nowMs = nowMs;
    for (const [id, { source, startMs }] of this.#playingSounds) {
      if (!source.loop && nowMs >= startMs + (1000 * source.seconds) / source.frequency_ratio) this.stop(id);
    }
  }

  playing(id: string): SoundSource | null {
    return this.#playingSounds.get(id)?.source ?? null;
  }

  /** Replaces a copy of the same source that still plays. */
  start(action: keyof typeof END_ACTIONS, source: SoundSource): void {
    this.stop(source.id);
    this.#playingSounds.set(source.id, { source, startMs: this.#nowMs, endAction: END_ACTIONS[action] });
    this.#log.push(this.#event(action, source));
  }

  update(source: SoundSource): void {
    const sound = this.#playingSounds.get(source.id);
    if (sound) sound.source = source;
  }

  stop(id: string): void {
    const sound = this.#playingSounds.get(id);
    this.#playingSounds.delete(id);
    if (sound?.endAction) this.#log.push(this.#event(sound.endAction, { ...sound.source, volume: 0 }));
  }

  /** The starts and stops since the last call, then how each source that plays on from before this step now sounds. */
  takeEvents(): SoundEvent[] {
    const ongoing = [...this.#playingSounds.values()].filter(({ startMs }) => startMs < this.#nowMs);
    const events = [
      ...this.#log,
      ...ongoing.map(({ source }) => this.#event(source.positional ? 'Update' : 'SetLoopVolume', source)),
    ];
    this.#log = [];
    return events;
  }

  #event(action: SoundEvent['action'], source: SoundSource): SoundEvent {
    const { id, archive, name, loop, volume, min_distance, max_distance, frequency_ratio, positional } = source;
    const position = positional ? source.position : this.#listener.eye;
    const heard = positional ? hear(this.#listener, position, min_distance, max_distance) : null;
    return {
      action,
      id,
      time_ms: this.#nowMs,
      archive,
      name,
      loop,
      position,
      volume,
      volume_level: Math.round(-SILENT_LEVEL * (pow(volume, 1 / 16) - 1)) + 0,
      min_distance,
      max_distance,
      frequency_ratio,
      heard,
    };
  }
}
