import { clamp, lerp } from '../../core/math.ts';
import { length, ramp, swell } from '../art/noise.ts';
import { createRelief, type Relief } from './relief.ts';

const LAKE_LEVEL = 18;
const BASE_LEVEL = 24;

/** Level ground to build on: x, y, radius and height. */
const TERRACES = [
  [600, 505, 105, BASE_LEVEL],
  [622, 716, 17, 25],
];

/** Tracks between the buildings, as x and y in turn. */
const TRACKS = [
  [592, 505, 604, 478, 622, 452, 632, 410, 618, 360, 636, 290],
  [604, 478, 570, 474, 535, 482],
  [604, 478, 636, 496, 640, 545, 624, 590, 620, 615],
];

export function valleyRelief(): Relief {
  return createRelief({ side: 1190, squares: 112, liquidLevel: LAKE_LEVEL, height, trodden });
}

/** Mountains all round, a pass to the north and south, a table mountain, and under its cliffs a lake. */
function height(x: number, y: number): number {
  const bentX = x + 70 * (swell(x / 150, y / 150) - 0.5) + 26 * (swell(x / 43, y / 43 + 9) - 0.5);
  const bentY = y + 70 * (swell(x / 150 + 7, y / 150) - 0.5) + 26 * (swell(x / 43 + 5, y / 43) - 0.5);
  const hills = 22 * swell(x / 95 + 3, y / 95) + 6 * swell(x / 34, y / 34);
  const pass = 0.2 + 0.8 * ramp(Math.abs(bentX - 650), 20, 210);
  const mountains =
    ramp(length(bentX - 590, 0.92 * (bentY - 600)), 190, 480) * pass * (30 + 230 * ridges(bentX, bentY));
  let z = LAKE_LEVEL + 3 + hills + mountains;

  const fromTable = length(bentX - 395, 0.8 * (bentY - 775));
  z = Math.max(z, lerp(z, 84 + hills / 2, 0.62 * ramp(fromTable, 112, 92) + 0.38 * ramp(fromTable, 80, 64)));
  z = lerp(z, 8, ramp(length((bentX - 610) / 150, (bentY - 715) / 112), 1.2, 0.78) * ramp(fromTable, 92, 116));
  for (const [centreX, centreY, radius, level] of TERRACES) {
    z = lerp(z, level, ramp(length(x - centreX, y - centreY), 1.2 * radius + 14, radius));
  }
  return z;
}

/** Sharp crests, 0 to 1, with smaller ones on their flanks. */
function ridges(x: number, y: number): number {
  const crest = (size: number): number =>
    1 - Math.abs(2 * swell((x + 0.6 * y) / size + 20, (y - 0.6 * x) / size + 20) - 1);
  const main = crest(270);
  return main * (0.56 * main + 0.28 * crest(115) + 0.16 * crest(48));
}

function trodden(x: number, y: number): number {
  if (Math.abs(x - 600) > 120) return 0;
  let nearest = length(x - 604, y - 486) - 22;
  for (const track of TRACKS) {
    for (let i = 0; i + 3 < track.length; i += 2) {
      const [fromX, fromY] = [x - track[i], y - track[i + 1]];
      const [alongX, alongY] = [track[i + 2] - track[i], track[i + 3] - track[i + 1]];
      const t = clamp((fromX * alongX + fromY * alongY) / (alongX * alongX + alongY * alongY), 0, 1);
      nearest = Math.min(nearest, length(fromX - t * alongX, fromY - t * alongY));
    }
  }
  return ramp(nearest, 13, 2);
}
