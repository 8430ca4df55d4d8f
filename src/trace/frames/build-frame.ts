import { boxAround } from '../../core/geometry.ts';
import { checkLimit } from '../../core/limits.ts';
import { clearDraw } from '../../frame/clear.ts';
import { type DescribedFrame, NO_FACTS } from '../../frame/dump.ts';
import type { ColorFormat, Draw, Frame } from '../../frame/frame.ts';
import { blendName } from '../../frame/pipeline.ts';
import type { RecordedPass } from '../../frame/recorded.ts';
import type { Rect } from '../../image/picture.ts';
import { isMissingTriangles, type Omission, type Omissions } from '../counters.ts';
import { intersection } from '../device/machine.ts';
import { depthBitsOf, formatName, hasAlpha, type PixelFormat } from '../device/pixel-formats.ts';
import { Render } from '../device/states.ts';
import type { ClearStep, FrameSteps, RecordedCanvas, RecordedStep, RenderedTexture } from '../device/steps.ts';
import { cameraOf, type RecordedCamera } from './camera.ts';
import { DrawMaker, type TargetRegion } from './draws.ts';
import { type Observations, observationsOf } from './observations.ts';
import { drawsOf, passesOf } from './passes.ts';
import { divide, leadingClears, sinceLastClear } from './targets.ts';

export interface BuiltFrame extends DescribedFrame {
  /** Counted from 0. */
  readonly number: number;
  /** Also in `facts`, without the viewport. */
  readonly camera: RecordedCamera | null;
  /** Null if there is a camera. */
  readonly whyNoCamera: string | null;
  /** What could not be reproduced, and why. `facts.coverage` holds the sums. */
  readonly omissions: readonly Omission[];
  readonly observations: Observations;
}

const BLACK = [0, 0, 0];

/** `main` is the frame's own. The steps are used up: their omissions grow. */
export function buildFrame(recorded: FrameSteps, main: RecordedCanvas, fileName: string): BuiltFrame {
  const { number, firstCall, lastCall, omissions } = recorded;
  const where = `${fileName}, frame ${number}`;
  const mainRect: Rect = [0, 0, main.width, main.height];
  const { offscreen, mainSteps } = divide(recorded.steps.get(main) ?? [], main);
  const steps = sinceLastClear(mainSteps, mainRect);
  const drawSteps = drawsOf(steps);
  const passes = passesOf(drawSteps);
  const clearColor = leadingClears(steps, mainRect).findLast(({ color }) => color)?.color ?? BLACK;
  const maker = new DrawMaker(where, offscreen, omissions);

  const drawAll = (
    all: readonly RecordedStep[],
    passOf: (index: number) => RecordedPass,
    destination: TargetRegion,
  ): Draw[] => {
    const leading = leadingClears(all, destination.rect);
    const isStart = ({ color = clearColor, depth = 1 }: ClearStep): boolean =>
      color.join() === clearColor.join() && depth === 1;
    let drawIndex = 0;
    const draws = all.slice(leading.every(isStart) ? leading.length : 0).flatMap((step) => {
      if (step.kind === 'draw') return maker.make(step, passOf(drawIndex++), destination) ?? [];
      return clearOf(step, passOf(drawIndex), destination) ?? [];
    });
    countUncleared(leading, draws, destination, omissions);
    return draws;
  };
  const offscreenSteps = offscreen
    ? sinceLastClear(offscreen.canvas.steps.slice(0, offscreen.stepCount), offscreen.rect)
    : [];
  const draws = [
    ...(offscreen ? drawAll(offscreenSteps, () => 'offscreen', { target: 'offscreen', rect: offscreen.rect }) : []),
    ...drawAll(steps, (index) => passes[index] ?? 'hud', { target: 'main', rect: mainRect }),
  ];

  const isDithered = drawSteps.some(({ state }, i) => passes[i] === 'scene' && state.render[Render.DITHERENABLE] !== 0);
  const frame: Frame = {
    width: main.width,
    height: main.height,
    clearColor,
    colorFormat: colorFormatOf(main.format, main.format, isDithered, omissions),
    depthBits: main.depthFormat && depthBitsOf(main.depthFormat) <= 16 ? 16 : 32,
    offscreen: offscreen && offscreenOf(offscreen, where, omissions),
    draws,
  };
  const found = cameraOf(drawSteps, passes);
  const camera = typeof found === 'string' ? null : found;
  const whyNoCamera = typeof found === 'string' ? found : null;
  const window = camera?.viewport ?? drawSteps[passes.indexOf('scene')]?.state.viewport.rect ?? mainRect;
  const shown = intersection(window, mainRect);
  const viewport = [...(shown[2] > 0 && shown[3] > 0 ? shown : mainRect)];
  const observations = observationsOf(frame, main, offscreen, isDithered);
  const { targetBits, depthBits } = observations;
  const listed = omissions.list();
  return {
    frame,
    facts: {
      ...NO_FACTS,
      camera: camera && (({ viewport: _, ...facts }) => facts)(camera),
      environment: {
        recording: {
          ...{ frame: number, firstCall, lastCall, viewport, whyNoCamera, targetBits, depthBits },
          omissions: listed.map((item) => ({ ...item })),
          ...(maker.inexact.size > 0 && {
            inexactDraws: draws.flatMap((draw, i) => (maker.inexact.has(draw) ? i : [])),
          }),
          ...(listed.some(isMissingTriangles) && { lacksTriangles: true }),
        },
      },
      coverage: omissions.coverage(),
    },
    number,
    camera,
    whyNoCamera,
    omissions: listed,
    observations,
  };
}

function clearOf({ call, color, depth, rect }: ClearStep, pass: string, destination: TargetRegion): Draw | null {
  const [x, y, width, height] = intersection(rect, destination.rect);
  if (width === 0 || height === 0 || (!color && depth === undefined)) return null;
  const shifted: Rect = [x - destination.rect[0], y - destination.rect[1], width, height];
  const draw = clearDraw({ target: destination.target, pass, rect: shifted, color, depth });
  return { ...draw, label: { ...draw.label, part: `${draw.label.part}, call ${call}` } };
}

/** A target that is not cleared still holds an earlier frame, which is not kept. */
function countUncleared(
  clears: readonly ClearStep[],
  draws: readonly Draw[],
  { rect }: TargetRegion,
  omissions: Omissions,
): void {
  const paintsAll = (draw: Draw): boolean => {
    if (!draw.inverseW || blendName(draw.pipeline.blend) !== 'opaque' || draw.view.viewport) return false;
    const { min, max } = boxAround(draw.positions);
    return min[0] <= 0 && min[1] <= 0 && max[0] >= rect[2] - 1 && max[1] >= rect[3] - 1;
  };
  const firstTest = draws.find(({ pipeline }) => pipeline.depth)?.pipeline.depth;
  if (!clears.some(({ color }) => color) && !draws.some(paintsAll)) {
    omissions.addTarget('it is not cleared, and may show an earlier frame');
  }
  if (firstTest && firstTest.compare !== 'always' && !clears.some(({ depth }) => depth !== undefined)) {
    omissions.addTarget('its depth is not cleared, and is taken to start at 1');
  }
}

function offscreenOf(
  { canvas, rect, format, isStretched }: RenderedTexture,
  where: string,
  omissions: Omissions,
): Frame['offscreen'] {
  const [, , width, height] = rect;
  checkLimit('textureSide', Math.max(width, height), `${where}: the side of a render target that is read as a texture`);
  if (isStretched) omissions.addTarget('it is read at its own size, unstretched');
  if (hasAlpha(canvas.format) && hasAlpha(format)) omissions.addTarget('it is read as a texture without its alpha');
  return { width, height, colorFormat: colorFormatOf(canvas.format, format, false, omissions) };
}

/** For a picture that is drawn in one format and kept in another. */
function colorFormatOf(drawn: PixelFormat, kept: PixelFormat, isDithered: boolean, omissions: Omissions): ColorFormat {
  if (kept.kind !== 'rgb') omissions.addTarget('its pixel format is not known, and is taken to have 8 bits a colour');
  if (kept.kind !== 'rgb' || kept.bits > 16) return 'rgb888';
  if (formatName(kept) !== '565') omissions.addTarget('its pixel format is taken to be 565');
  if (drawn.bits <= 16) omissions.addTarget('it has 16 bits, but is blended at 8 bits a colour and reduced at the end');
  return isDithered ? 'rgb565-dithered' : 'rgb565';
}
