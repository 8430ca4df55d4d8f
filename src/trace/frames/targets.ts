/** Sorts the steps of a frame into those of its offscreen picture, those that are shown, and those that cannot be seen. */

import { type Rect, sameRect } from '../../image/picture.ts';
import { intersection } from '../device/machine.ts';
import type { ClearStep, RecordedCanvas, RecordedStep, RenderedTexture } from '../device/steps.ts';
import { translateState } from './draw-state.ts';
import { drawsOf } from './passes.ts';

/** The offscreen picture is the first that the main target reads. It may have been drawn in the main target itself. */
export function divide(
  steps: readonly RecordedStep[],
  main: RecordedCanvas,
): { offscreen: RenderedTexture | null; mainSteps: readonly RecordedStep[] } {
  const offscreen =
    drawsOf(steps)
      .filter(({ state }) => state.stages.some(({ texture }) => texture?.kind === 'rendered'))
      .flatMap(({ state, geometry }) => translateState(state, geometry.format).stages)
      .map(({ texture }) => texture)
      .filter((texture) => texture.kind === 'rendered')
      .find(({ rect }) => rect[2] > 0 && rect[3] > 0) ?? null;
  if (offscreen?.canvas !== main) return { offscreen, mainSteps: steps };
  const rest = steps.slice(offscreen.stepCount);
  const startsAfresh = leadingClears(rest, offscreen.rect).some(({ depth }) => depth !== undefined);
  return { offscreen, mainSteps: startsAfresh ? rest : steps };
}

function clearsAll(step: RecordedStep, rect: Rect): step is ClearStep {
  return step.kind === 'clear' && sameRect(intersection(step.rect, rect), rect);
}

/** Nothing can be seen of what was drawn before colour and depth were both cleared. */
export function sinceLastClear(steps: readonly RecordedStep[], rect: Rect): readonly RecordedStep[] {
  const last = steps.findLastIndex((step) => clearsAll(step, rect) && step.color && step.depth !== undefined);
  return steps.slice(Math.max(0, last));
}

/** The clears of all of `rect` that the steps start with. */
export function leadingClears(steps: readonly RecordedStep[], rect: Rect): ClearStep[] {
  const end = steps.findIndex((step) => !clearsAll(step, rect));
  return steps.slice(0, end < 0 ? steps.length : end) as ClearStep[];
}
