/**
 * How often `locate` finds the camera. `npm run bench:locate` prints the table of docs/internals/locate.md, and a line for
 * each case goes to stderr. `--cases` is the number of each kind, `--only` names kinds, `--jobs` counts processes, and
 * `--keep` names a folder for the files. The search was tuned on the seeds 1 and 3, and with a save or a rough camera on 26.
 */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { runInProcess } from '../../scripts/in-process.ts';
import { locate } from '../../src/commands/locate/command.ts';
import { ascending, groupBy } from '../../src/core/collections.ts';
import { vec3 } from '../../src/core/math.ts';
import { type Camera, pixelOfDirection } from '../../src/game/camera/camera.ts';
import { parseCapture } from '../../src/game/camera/capture.ts';
import { WORLD_DEPTHS } from '../../src/game/draw/views.ts';
import { closeRenderers } from '../../src/gpu/drawing.ts';
import { degreesBetween } from '../../src/locate/sweeps.ts';
import { KINDS, SIZE, screenshotOf } from './cases.ts';

runInProcess();

const RIGHT_WITHIN = { units: 3, degrees: 1, pixels: 0.5, seconds: 10 };

const { values: flags } = parseArgs({
  options: {
    seed: { type: 'string', default: '26' },
    cases: { type: 'string', default: '32' },
    only: { type: 'string' },
    keep: { type: 'string' },
    jobs: { type: 'string', default: '1' },
  },
});

const median = (values: number[]): number => values.sort(ascending)[values.length >> 1];

/** The median distance between where the two cameras show what the true frame does, apart from sky and cockpit. */
function reprojectionError(truth: Camera, found: Camera, depth: Float32Array): number {
  const { eye, forward, right, up, near, far, fov } = truth;
  const focal = SIZE.width / 2 / Math.tan(fov / 2);
  const errors: number[] = [];
  for (let pixel = 0; pixel < depth.length; pixel += 97) {
    const share = (depth[pixel] - WORLD_DEPTHS[0]) / (WORLD_DEPTHS[1] - WORLD_DEPTHS[0]);
    if (share <= 0 || share >= 1) continue;
    const [x, y] = [pixel % SIZE.width, Math.floor(pixel / SIZE.width)];
    const ray = vec3.addScaled(
      vec3.addScaled(forward, right, (x - SIZE.width / 2) / focal),
      up,
      (SIZE.height / 2 - y) / focal,
    );
    const point = vec3.addScaled(eye, ray, 1 / ((1 - share) / near + share / far));
    const [seenX, seenY] = pixelOfDirection(found, SIZE, vec3.subtract(point, found.eye)) ?? [Infinity, 0];
    errors.push(Math.hypot(seenX - x, seenY - y));
  }
  return median(errors);
}

interface Measured {
  readonly kind: string;
  readonly outcome: 'right' | 'wrong' | 'refused';
  readonly pixels: number;
  readonly hourError: number;
  readonly seconds: number;
}

async function measure(kind: string, number: number): Promise<Measured> {
  const stem = join(out, `${kind}-${number}`);
  const { truth, depth, given, hud, phases } = await screenshotOf({ seed: Number(flags.seed), kind, number }, stem);
  const before = process.cpuUsage();
  const [{ capture, finding, failure }] = (await locate([`${stem}.jpg`], { ...given, out })).screenshots;
  const { user, system } = process.cpuUsage(before);
  if (!finding) throw new Error(failure?.message);

  const found = capture && parseCapture(readFileSync(capture), capture).camera;
  const [units, degrees, pixels] =
    found && truth
      ? [vec3.distance(found.eye, truth.eye), degreesBetween(found, truth), reprojectionError(truth, found, depth)]
      : [Infinity, Infinity, Infinity];
  const isRight = units <= RIGHT_WITHIN.units && degrees <= RIGHT_WITHIN.degrees;
  const outcome = isRight ? 'right' : found ? 'wrong' : 'refused';
  const seconds = (user + system) / 1e6;
  const { camera, doubt, guesses, mission } = finding;
  const detail = camera
    ? `${units.toFixed(2)} units, ${pixels.toFixed(2)} px, ${camera.view}, match ${camera.score} against ${camera.rivalScore}, ` +
      `hour ${camera.atmosphereSeconds} for ${phases.map(Math.round).join(' or ')}, HUD ${camera.hud} for ${hud}`
    : `${doubt}, ${guesses.map(({ score, eye }) => `${score} at ${truth && vec3.distance(eye, truth.eye).toFixed(1)}`).join(', ')}`;
  console.error(`${kind}-${number} of ${mission.split('/')[1]}: ${outcome}, ${seconds.toFixed(1)} s, ${detail}`);
  return {
    kind,
    outcome,
    pixels,
    hourError: Math.min(...phases.map((phase) => Math.abs((camera?.atmosphereSeconds ?? Infinity) - phase))),
    seconds,
  };
}

const out = flags.keep ?? mkdtempSync(join(tmpdir(), 'fparkan-locate-'));
mkdirSync(out, { recursive: true });
process.on('exit', () => flags.keep ?? rmSync(out, { recursive: true }));

/** Each process takes the next view as soon as it is free. */
async function measureAll(): Promise<Measured[]> {
  const kinds = flags.only?.split(',') ?? Object.keys(KINDS);
  const views = Array.from({ length: Number(flags.cases) }, (_, number) => kinds.map((kind) => [kind, number])).flat();
  const results: Measured[] = [];
  const lanes = Array.from({ length: Number(flags.jobs) }, async () => {
    const child = fork(process.argv[1], process.argv.slice(2), { serialization: 'advanced' });
    await once(child, 'message');
    for (let view = views.shift(); view; view = views.shift()) {
      child.send(view);
      results.push((await once(child, 'message'))[0]);
    }
    child.disconnect();
  });
  await Promise.all(lanes);
  return results.sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind));
}

function printTable(results: readonly Measured[]): void {
  console.log(
    '| Case | Views | Right | Within half a pixel | Hour within 10 s | Refused | Wrong | Median CPU |\n|---|---|---|---|---|---|---|---|',
  );
  for (const [kind, some] of groupBy(results, (result) => result.kind)) {
    const [right, refused, wrong] = ['right', 'refused', 'wrong'].map((name) =>
      some.filter(({ outcome }) => outcome === name),
    );
    const exact = right.filter(({ pixels }) => pixels <= RIGHT_WITHIN.pixels);
    const timed = right.filter(({ hourError }) => hourError <= RIGHT_WITHIN.seconds);
    const counts = [some, right, exact, timed, refused, wrong].map(({ length }) => length);
    console.log(`| ${kind} | ${counts.join(' | ')} | ${median(some.map(({ seconds }) => seconds)).toFixed(1)} s |`);
  }
}

if (process.send) {
  process.on('message', async ([kind, number]: [string, number]) => process.send?.(await measure(kind, number)));
  process.on('disconnect', closeRenderers);
  process.send('ready');
} else printTable(await measureAll());
