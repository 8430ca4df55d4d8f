import { clamp, lerp } from '../../core/math.ts';
import { length, ramp, swell } from '../art/noise.ts';
import { createRelief, type Relief } from './relief.ts';

const LAKE_LEVEL = 18;
export const BASE_LEVEL = 21.5;

/** Tracks between the buildings, as x and y in turn. */
const TRACKS = [
  [632, 506, 652, 502, 668, 538, 700, 546, 740, 530, 752, 480, 720, 420, 660, 380],
  [668, 544, 640, 564, 560, 552],
  [696, 546, 700, 572, 690, 606],
];

export function valleyRelief(): Relief {
  return createRelief({ side: 1190, squares: 112, liquidLevel: LAKE_LEVEL, height, trodden });
}

/** Mountains all round, a pass to the north and south, a table mountain, and under its cliffs a lake with an island. */
function height(x: number, y: number): number {
  const wobbleX = 26 * (swell(x / 43, y / 43 + 9) - 0.5);
  const wobbleY = 26 * (swell(x / 43 + 5, y / 43) - 0.5);
  const bentX = x + wobbleX + 70 * (swell(x / 150, y / 150) - 0.5);
  const bentY = y + wobbleY + 70 * (swell(x / 150 + 7, y / 150) - 0.5);
  const hills = 20 * swell(x / 95 + 3, y / 95) + 5 * swell(x / 34, y / 34);
  const pass = 0.12 + 0.88 * ramp(Math.abs(bentX - 640), 30, 260);
  const range = ramp(length(bentX - 600, 0.92 * (bentY - 600)), 190, 500) * pass;
  const country = LAKE_LEVEL + 3 + hills + range * (15 + 175 * ridges(bentX, bentY));
  const levelled = lerp(country, BASE_LEVEL, ramp(length((x - 620) / 1.5, y - 526), 134, 92));

  const inland = 110 * (length((x + wobbleX - 615) / 185, (y + wobbleY - 716) / 110) - 1);
  const shore = LAKE_LEVEL + inland * (0.2 + 0.004 * Math.max(0, inland));
  const island = lerp(4, 22, ramp(length(x + wobbleX / 2 - 590, y + wobbleY / 2 - 690), 46, 16));
  const fromTable = length(x + wobbleX - 385, 0.75 * (y + wobbleY - 735));
  const table = (66 + hills / 2) * (0.7 * ramp(fromTable, 104, 80) + 0.4 * ramp(fromTable, 62, 46));
  return Math.max(Math.min(levelled, shore), island, table);
}

/** Sharp crests, 0 to 1, with smaller ones on their flanks. */
function ridges(x: number, y: number): number {
  const crest = (size: number): number =>
    1 - Math.abs(2 * swell((x + 0.6 * y) / size + 20, (y - 0.6 * x) / size + 20) - 1);
  const main = crest(270);
  return main * (0.56 * main + 0.28 * crest(115) + 0.16 * crest(48));
}

function trodden(x: number, y: number): number {
  if (length(x - 660, y - 490) > 140) return 0;
  let nearest = length(x - 668, y - 536) - 16;
  for (const track of TRACKS) {
    for (let i = 0; i + 3 < track.length; i += 2) {
      const [fromX, fromY] = [x - track[i], y - track[i + 1]];
      const [alongX, alongY] = [track[i + 2] - track[i], track[i + 3] - track[i + 1]];
      const t = clamp((fromX * alongX + fromY * alongY) / (alongX * alongX + alongY * alongY), 0, 1);
      nearest = Math.min(nearest, length(fromX - t * alongX, fromY - t * alongY));
    }
  }
  return ramp(nearest, 12, 0);
}
