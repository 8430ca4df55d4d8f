import type { Coverage } from '../../core/coverage.ts';
import { f32 } from '../../core/math.ts';
import type { Draw } from '../../frame/frame.ts';
import { viewFields } from '../camera/capture-writer.ts';
import type { GameFacts } from '../dump/dump.ts';
import type { Scene } from './scene.ts';

/** What the dump says of a frame beside its draws. */
export function factsOf(
  { mission, sample, lighting, bodies, mirror }: Scene,
  mainDraws: readonly Draw[],
  coverage: Coverage,
): GameFacts {
  const drawn = new Set(mainDraws.filter(({ pass }) => pass !== 'mirror').map(({ label }) => label.object));
  return {
    mission: { path: mission.path, files: mission.files },
    rules: sample.rules,
    camera: sample.camera,
    clocks: sample.clocks,
    environment: {
      fog: { ...lighting.fog, color: [...lighting.fogColor] },
      lightingFloor: lighting.floor.map(f32),
      bodies: bodies.map(({ name, travel, color, glare, flareStrength }) => ({
        name,
        travel,
        color: color.map(f32),
        glare: glare.map(f32),
        hasFlares: flareStrength !== null,
      })),
      counterLight: sample.atmosphere?.values.counterLight.slice(0, 3) ?? null,
      pointLights: sample.lights.map(({ paintsDisc, source, ...light }) => light),
      waterLevel: mirror?.level ?? null,
      weather: {
        intensity: sample.atmosphere?.values.weatherIntensity ?? 0,
        rainDrops: (sample.rain?.heads.length ?? 0) / 3,
        snowFlakes: (sample.snow?.heads.length ?? 0) / 3,
        lightning: sample.lightning.length > 0,
      },
      random: sample.random,
      ...viewFields(sample.viewer, sample.briefing),
      ...(mission.save && { savedGame: mission.save }),
    },
    visibleObjects: mission.objects.map(({ name }) => name).filter((name) => drawn.has(name)),
    sounds: sample.sounds,
    coverage,
  };
}
