/**
 * A summary of a recording that is safe to publish. It holds counts, state values and the names of DirectDraw and
 * Direct3D calls. It holds no texels, no vertices, no addresses, no paths and no other text from the recording.
 */
import { byName, remember } from '../../core/collections.ts';
import { RECORDED_PASSES, type RecordedPass } from '../../frame/recorded.ts';
import type { Size } from '../../image/picture.ts';
import { type Omission, Omissions } from '../counters.ts';
import { hasFailed } from '../device/player.ts';
import type { DrawStep, FrameSteps } from '../device/steps.ts';
import { buildFrame } from '../frames/build-frame.ts';
import { translateState } from '../frames/draw-state.ts';
import { drawableStreams } from '../frames/mesh.ts';
import type { Observations } from '../frames/observations.ts';
import { drawsOf, holdsScene, passesOf } from '../frames/passes.ts';
import { divide } from '../frames/targets.ts';
import { textureFaultOf } from '../frames/textures.ts';
import { DefaultFrame, type Played, play, type ReadOptions } from '../recording.ts';
import { API_NAME } from '../stream/api-names.ts';
import type { Call } from '../stream/values.ts';
import { type PassSurvey, PassTally } from './passes.ts';

export const SURVEY_SCHEMA = 'fparkan-survey-v1';

export interface CallCount {
  readonly name: string;
  readonly count: number;
  readonly failed: number;
}

export interface Survey extends Pick<Played, 'container' | 'unpackedBytes' | 'callCount' | 'frameCount' | 'warnings'> {
  readonly schema: typeof SURVEY_SCHEMA;
  /** How many of the frames hold a scene. */
  readonly sceneCount: number;
  readonly calls: readonly CallCount[];
  /** Over all whole frames. */
  readonly passes: readonly PassSurvey[];
  readonly omissions: readonly Omission[];
  /** The frame that is read if none is asked for. */
  readonly defaultFrame:
    | (Size & {
        readonly number: number;
        readonly whyNoCamera: string | null;
        readonly observations: Observations;
        readonly omissions: readonly Omission[];
      })
    | null;
}

const OTHER_CALLS = '(other calls)';

export async function surveyRecording(path: string, options: ReadOptions = {}): Promise<Survey> {
  const calls = new Map<string, { name: string; count: number; failed: number }>();
  const countOf = (name: string): NonNullable<ReturnType<typeof calls.get>> =>
    remember(calls, name, () =>
      API_NAME.test(name) || name === OTHER_CALLS ? { name, count: 0, failed: 0 } : countOf(OTHER_CALLS),
    );
  const onCall = (call: Call): void => {
    const counts = countOf(call.name);
    counts.count++;
    counts.failed += Number(hasFailed(call));
  };

  const tallies = new Map<RecordedPass, PassTally>();
  const omissions = new Omissions();
  const chosen = new DefaultFrame();
  let sceneCount = 0;
  const onFrame = (frame: FrameSteps): boolean => {
    for (const canvas of frame.canvases) {
      const steps = frame.steps.get(canvas) ?? [];
      const draws = drawsOf(steps);
      // The game draws its reflection on the main target, before all that is shown.
      const passes = canvas === frame.main ? passesOf(drawsOf(divide(steps, canvas).mainSteps)) : [];
      const firstShown = draws.length - passes.length;
      for (const [i, draw] of draws.entries()) {
        remember(tallies, passes[i - firstShown] ?? 'offscreen', () => new PassTally()).add(draw, canvas);
        countFaults(draw, omissions);
      }
    }
    for (const omission of frame.omissions.list()) omissions.add(omission, omission.count);
    const isScene = holdsScene(frame);
    sceneCount += Number(isScene);
    chosen.offer(frame, isScene);
    return false;
  };

  const played = await play(path, { onFrame, onCall }, options);
  const { container, unpackedBytes, callCount, frameCount, whyNotDirect3d7 } = played;
  const built = chosen.steps?.main && buildFrame(chosen.steps, chosen.steps.main, path);
  return {
    schema: SURVEY_SCHEMA,
    ...{ container, unpackedBytes, callCount, frameCount, sceneCount },
    // A game that dies before it draws is just what a survey should tell about, so this is no error here.
    warnings: [...(whyNotDirect3d7 ? [whyNotDirect3d7] : []), ...played.warnings],
    calls: [...new Set(calls.values())].sort(byName),
    passes: RECORDED_PASSES.flatMap((pass) => tallies.get(pass)?.finish(pass) ?? []),
    omissions: omissions.list(),
    defaultFrame: built
      ? {
          number: built.number,
          width: built.frame.width,
          height: built.frame.height,
          whyNoCamera: built.whyNoCamera,
          observations: built.observations,
          omissions: built.omissions,
        }
      : null,
  };
}

/** Those faults of a draw that show without decoding it. */
function countFaults({ state, geometry }: DrawStep, omissions: Omissions): void {
  const streams = drawableStreams(geometry);
  if (typeof streams === 'string') {
    omissions.add({ counter: 'recording_draw_skipped', cause: streams });
    return;
  }
  const { stages, faults } = translateState(state, geometry.format);
  for (const fault of [...faults, ...stages.map(textureFaultOf)]) if (fault) omissions.add(fault);
}
