/** Draws a case again with other options, for `--explain`. */

import { remember } from '../core/collections.ts';
import { hashOf } from '../core/hash.ts';
import { segmentsOf } from '../explain/causes.ts';
import type { SceneChange } from '../explain/claims.ts';
import { joinChanges } from '../explain/claims.ts';
import type { Redraw, Trial } from '../explain/redraw.ts';
import type { CameraFacts } from '../frame/dump.ts';
import type { Frame } from '../frame/frame.ts';
import { dumpOf } from '../game/dump/dump.ts';
import type { Dump } from '../game/dump/schema.ts';
import { idleRules } from '../game/mission/idle-rules.ts';
import { RULE_NAMES, ruleOf } from '../game/rules.ts';
import { drawPixels } from '../gpu/drawing.ts';
import type { Rendered } from '../gpu/rendered.ts';
import type { Input, Still } from '../source/input.ts';
import type { CaseOptions } from '../source/options.ts';
import type { DrawnSide } from './side.ts';

/** Of the frames that are kept for another look, together. A pixel takes 16 bytes. */
const PIXELS_KEPT = 6e6;
const MOST_FRAMES_KEPT = 8;
const THUMBNAIL_WIDTH = 128;
const THUMBNAIL_REFLECTION = 64;

/** Nothing for a frame that was not built from a mission. */
export function redrawOf(
  scene: Input,
  options: CaseOptions,
  still: Still,
  { rendered, dump }: DrawnSide,
): Redraw | undefined {
  const { mission, facts } = still;
  if (!mission || !facts.camera) return undefined;
  const first = trialOf(still, rendered, options);
  const framesKept = Math.min(Math.ceil(PIXELS_KEPT / rendered.depth.length), MOST_FRAMES_KEPT);
  // The least recently used comes first.
  const recent = new Map<string, Trial>();
  const frameKeys = new Map<string, string>();
  let firstKey: string | undefined;

  async function draw(change: SceneChange): Promise<Trial> {
    if (Object.keys(change).length === 0) return first;
    firstKey ??= keyOf(dump);
    const changeKey = JSON.stringify(change, (_, value) =>
      value?.constructor === Object ? Object.entries(value).sort() : value,
    );
    let key = frameKeys.get(changeKey);
    const known = (): Trial | undefined => (key === firstKey ? first : recent.get(key ?? ''));
    let drawn = known();
    if (!drawn) {
      const other = await scene.still(joinChanges(options, change));
      key = keyOf(dumpOf(other, null));
      frameKeys.set(changeKey, key);
      drawn =
        known() ?? trialOf(other, (await drawPixels(other.frame, { ...options, attribution: true })).rendered, options);
    }
    recent.delete(key as string);
    recent.set(key as string, drawn);
    for (const oldest of [...recent.keys()].slice(0, -framesKept)) recent.delete(oldest);
    return drawn;
  }

  const numbers = new Map(mission.objects.map(({ name }, index) => [name, String(index)]));
  const idle = idleRules(mission, 'briefing' in facts.environment);
  const ruleNames = RULE_NAMES.filter((name) => !idle.includes(name));
  return {
    given: options,
    day: { seconds: mission.sky?.schedule.cycleSeconds ?? 0, phase: facts.clocks?.atmosphereSeconds ?? 0 },
    otherRules: ruleNames.flatMap((name) =>
      ruleOf(name)
        .values.filter((value) => value !== facts.rules?.[name])
        .map((value) => ({ [name]: value })),
    ),
    handleOf: (object) => numbers.get(object),
    draw,
    async thumbnail(change) {
      const { frame } = await scene.still(joinChanges(options, change));
      return (await drawPixels(shrunk(frame), options)).rendered.picture;
    },
  };
}

/** Of all that the device is given. */
function keyOf({ camera, device, pipelines, draws }: Dump): string {
  return hashOf(JSON.stringify([camera, device, pipelines, draws]));
}

/** The game's views are matrices, which hold at any size. */
function shrunk(frame: Frame): Frame {
  const scale = Math.min(1, THUMBNAIL_WIDTH / frame.width);
  const [width, height] = [frame.width, frame.height].map((side) => Math.max(1, Math.round(scale * side)));
  const offscreen = frame.offscreen && {
    ...frame.offscreen,
    width: THUMBNAIL_REFLECTION,
    height: THUMBNAIL_REFLECTION,
  };
  return { ...frame, width, height, offscreen };
}

function trialOf({ frame, facts }: Still, { picture, depth, owners }: Rendered, options: CaseOptions): Trial {
  const camera = facts.camera as CameraFacts;
  return {
    picture,
    camera,
    inverseDepth() {
      const world = frame.draws.find(({ target, view }) => target === 'main' && view.name === 'world');
      const [nearest, furthest] = world?.view.depthRange ?? [0, 1];
      const [most, span] = [1 / camera.near, (1 / camera.near - 1 / camera.far) / (furthest - nearest)];
      return depth.map((value) => (value > furthest ? 0 : most - (value - nearest) * span));
    },
    segments: () =>
      owners
        ? segmentsOf(
            owners,
            frame.draws.map(({ pass, label }) => ({ pass, object: label.object })),
          )
        : undefined,
    reflectionMask() {
      const reflects = frame.draws.map(({ stages }) => stages.some(({ texture }) => texture === 'offscreen'));
      return owners ? new Uint8Array(owners.map((draw) => Number(reflects[draw] ?? 0))) : undefined;
    },
    async owners() {
      // Only the exact rasteriser knows them.
      owners ??= (await drawPixels(frame, { adapter: options.adapter, attribution: true })).rendered
        .owners as Int32Array;
      const indices = new Map<string, number>();
      const ofDraws = frame.draws.map(({ label }) => remember(indices, label.object, () => indices.size));
      return { pixels: owners.map((draw) => ofDraws[draw] ?? -1), objects: [...indices.keys()] };
    },
  };
}
