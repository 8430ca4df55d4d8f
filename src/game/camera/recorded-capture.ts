/** The capture that a recorded frame amounts to. A recording holds no clock, but what scrolls with one shows it. */
import { mod } from '../../core/math.ts';
import type { FramePairing } from '../../frame/diff/by-geometry/pair-frames.ts';
import type { DescribedFrame } from '../../frame/dump.ts';
import { viewportOf } from '../../frame/recorded.ts';
import { SKY_LAYERS } from '../draw/sky/dome.ts';
import { WAVE_PERIOD_MS } from '../draw/water.ts';
import { SkyRow } from '../mission/sky.ts';
import type { PendingSample } from '../sample/sample-schema.ts';
import type { Camera } from './camera.ts';
import type { Capture } from './capture.ts';

type ScrollClocks = Pick<Capture['clocks'], 'skyMs' | 'waterMs'>;

export function captureOfRecording(
  recorded: DescribedFrame,
  camera: Camera,
  clocks: ScrollClocks = { skyMs: null, waterMs: null },
): Capture {
  const [left, top, width, height] = viewportOf(recorded);
  return {
    camera,
    viewport: { left, top, width, height },
    screen: { width: recorded.frame.width, height: recorded.frame.height },
    projectionVerified: true,
    clocks: { ...clocks, atmosphereSeconds: null, births: null },
    missionPath: null,
    nativeFramePng: null,
    warnings: [],
  };
}

/** From how far the recording's sky and waves have scrolled past those of `sample`. Each is known only within its period. */
export function scrollClocksOf({ observations: { scrolls } }: FramePairing, sample: PendingSample): ScrollClocks {
  const { clocks, skyMaterials } = sample;
  const clockOf = (pass: string, ownMs: number, periodMs: number, pageWidth: number = 1): number | null => {
    const turns = (scrolls.get(pass) ?? Number.NaN) / pageWidth;
    return Number.isFinite(turns) ? mod(Math.round(ownMs + turns * periodMs), periodMs) : null;
  };
  const skyClockOf = (layer: 'nebula' | 'clouds', row: number): number | null =>
    clockOf(layer, clocks.skyMs, SKY_LAYERS[layer].periodMs, skyMaterials.at(row)?.uvTransform[2]);
  return {
    // The periods of the stars and the clouds divide that of the nebula.
    skyMs: skyClockOf('nebula', SkyRow.Nebula) ?? skyClockOf('clouds', SkyRow.Clouds),
    waterMs: clockOf('water', clocks.waterMs, WAVE_PERIOD_MS),
  };
}
