import type { RecordedPass } from '../../frame/recorded.ts';
import type { DrawStep, FrameSteps, RecordedStep } from '../device/steps.ts';
import { isProjected, streamsOf } from '../device/vertices.ts';
import { isDepthTested } from './draw-state.ts';

/** The game gives each kind of geometry its own slice of the depth buffer. Read from the game. */
export const WORLD_DEPTHS = [Math.fround(0.1), Math.fround(0.99)] as const;

/** A depth this near to 1 is the far plane, to within the rounding of single precision. */
const FAR_PLANE_DEPTH = 1 - 1e-6;

type DrawKind = 'flat' | 'scene' | 'sky' | 'cockpit';

function kindOf({ state, geometry }: DrawStep): DrawKind {
  const { viewport, projection, view } = state;
  if (isProjected(geometry.format)) {
    const { leastZ, mostZ, hasPerspective } = depthsOf(geometry);
    const [nearest, farthest] = [leastZ, mostZ].map((z) => viewport.minZ + z * (viewport.maxZ - viewport.minZ));
    const isTested = isDepthTested(state);
    if (hasPerspective === 'no' || (hasPerspective === 'perhaps' && !isTested)) {
      return isTested && nearest >= WORLD_DEPTHS[1] ? 'sky' : 'flat';
    }
    if (nearest >= FAR_PLANE_DEPTH) return 'sky';
    return farthest < WORLD_DEPTHS[0] ? 'cockpit' : 'scene';
  }
  if ([projection, view, state.world].every((m) => m[3] === 0 && m[7] === 0 && m[11] === 0)) return 'flat';
  if (viewport.minZ >= WORLD_DEPTHS[1]) return 'sky';
  return viewport.maxZ <= WORLD_DEPTHS[0] ? 'cockpit' : 'scene';
}

interface Depths {
  readonly leastZ: number;
  readonly mostZ: number;
  /** `perhaps`: all of it is at one distance, like a sprite in the world or an overlay with an odd 1/w. */
  readonly hasPerspective: 'yes' | 'no' | 'perhaps';
}

/** Of the vertices that the draw uses, since the rest of a buffer may hold anything. */
function depthsOf(geometry: DrawStep['geometry']): Depths {
  const streams = streamsOf(geometry);
  if (typeof streams === 'string') return { leastZ: 0, mostZ: 0, hasPerspective: 'no' };
  const { bytes, offset, stride } = streams.position;
  const { indices, vertexCount } = geometry;
  let [leastZ, mostZ, leastW, mostW] = [Infinity, -Infinity, Infinity, -Infinity];
  for (let i = 0; i < (indices ? indices.byteLength / 2 : vertexCount); i++) {
    const vertex = indices ? indices.getUint16(2 * i, true) : i;
    if (vertex >= vertexCount) continue;
    const z = bytes.getFloat32(offset + stride * vertex + 8, true);
    const inverseW = bytes.getFloat32(offset + stride * vertex + 12, true) || 1;
    leastZ = Math.min(leastZ, z);
    mostZ = Math.max(mostZ, z);
    leastW = Math.min(leastW, inverseW);
    mostW = Math.max(mostW, inverseW);
  }
  if (leastW < mostW) return { leastZ, mostZ, hasPerspective: 'yes' };
  return { leastZ, mostZ, hasPerspective: leastW === mostW && leastW !== 1 && leastZ > 0 ? 'perhaps' : 'no' };
}

export function drawsOf(steps: readonly RecordedStep[]): DrawStep[] {
  return steps.filter((step) => step.kind === 'draw');
}

/** A menu or a loading screen does not. */
export function holdsScene({ main, steps }: FrameSteps): boolean {
  return main !== null && (steps.get(main) ?? []).some((step) => step.kind === 'draw' && kindOf(step) === 'scene');
}

/** For the draws to the target that is shown. */
export function passesOf(draws: readonly DrawStep[]): RecordedPass[] {
  const kinds = draws.map(kindOf);
  const window = draws[kinds.indexOf('scene')]?.state.viewport.rect;
  const isInWindow = ({ state: { viewport } }: DrawStep): boolean =>
    viewport.rect.every((value, i) => value === window?.[i]);
  const first = kinds.findIndex((kind) => kind !== 'flat');
  const last = kinds.findLastIndex((kind, i) => (kind === 'scene' || kind === 'sky') && isInWindow(draws[i]));
  return kinds.map((kind, i) => {
    // A model in a window of its own, such as a unit's portrait, is part of the HUD.
    if (kind !== 'flat') return kind === 'scene' && i > last ? 'hud' : kind;
    if (i < first) return 'background';
    return i < last ? 'overlay' : 'hud';
  });
}
