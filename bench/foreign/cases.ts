/** Makes a case: a capture, a screenshot of it with known causes, and the truth. It shares no code with `bench/findings`. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { mat4 } from 'wgpu-matrix';
import { hashOf } from '../../src/core/hash.ts';
import { packagePath } from '../../src/core/package-root.ts';
import { writeFile } from '../../src/core/write.ts';
import type { Frame } from '../../src/frame/frame.ts';
import { RULE_NAMES, ruleOf } from '../../src/game/rules.ts';
import { drawPixels } from '../../src/gpu/drawing.ts';
import { meanErrorOf } from '../../src/image/metrics.ts';
import type { Picture } from '../../src/image/picture.ts';
import { openStill } from '../../src/source/input.ts';
import type { CaseOptions } from '../../src/source/options.ts';
import type { Player } from '../../tests/d3d7/player.ts';
import { LARGE_MISSION, largeMissionCaptures, largeMissionFiles } from '../../tests/generators/large-mission.ts';
import { bugOf } from './bugs.ts';
import { Dice } from './dice.ts';
import { LOSSES, saveShot } from './spoil.ts';

const [WIDTH, HEIGHT] = [320, 180];
/** A cause in the scene must change the mean of the clean frame by this many levels, or it is chosen anew. */
const MIN_EFFECT = 0.05;
const MAX_ATTEMPTS = 20;
/** Cases take these in turn. */
const GROUPS = [
  'none',
  'known',
  'bug',
  'bugs',
  'known',
  'none',
  'bug',
  'known',
  'far',
  'bug',
  'known',
  'bugs',
] as const;
const KNOWN_KINDS = ['tone', 'camera', 'object', 'overlay', 'rule', 'phase', 'shift', 'blur', 'channels'];

export interface Cause {
  /** Of the finding that names it. */
  readonly kind: string;
  readonly about: string;
  /** The object, the rule with its value, or the change of `--edit`. */
  readonly subject?: string;
  /** Of a bug: our picture with that bug alone. */
  readonly alone?: Picture;
}

export interface ForeignCase {
  readonly group: (typeof GROUPS)[number];
  readonly options: CaseOptions;
  readonly causes: readonly Cause[];
  /** Changes if the renderer does, which outdates a screenshot that was kept. */
  readonly key: string;
  /** Writes the screenshot, and says how it was made. Without a player, all is drawn by `hardware`. */
  shoot(player?: Player): Promise<string>;
}

type CaptureFile = Record<string, unknown> & { selector0_words: number[]; field_of_view_radians: number };

interface Fault extends Cause {
  readonly capture?: CaptureFile;
  readonly options?: CaseOptions;
  readonly retouch?: readonly string[];
}

export async function exactPicture(frame: Frame): Promise<Picture> {
  return (await drawPixels(frame, { raster: 'exact' })).rendered.picture;
}

/** Writes the capture `shot.json` into `folder`. It needs no other program, and is the same on every machine. */
export async function caseOf(seed: string, number: number, folder: string): Promise<ForeignCase> {
  const dice = new Dice(`${seed} ${number}`);
  const group = GROUPS[number % GROUPS.length];
  const [view, stored] = dice.pick(views());
  const sized = { ...stored, viewport: [0, 0, WIDTH, HEIGHT], geometry_projection: null };
  const capture = withPose(sized, dice.range(-25, 25), 0, [0, 0, 0]);
  const options = stored.mission_path === LARGE_MISSION ? { root: largeGame(dirname(dirname(folder))) } : {};
  writeFile(join(folder, 'shot.json'), JSON.stringify(capture));
  const stillOf = (fault?: Fault): ReturnType<typeof openStill> => {
    writeFile(join(folder, 'true.json'), JSON.stringify(fault?.capture ?? capture));
    return openStill(join(folder, 'true.json'), { ...options, ...fault?.options });
  };
  const still = await stillOf();
  const { picture: clean, owners } = (await drawPixels(still.frame, { attribution: true })).rendered;
  const seen = [...(owners ?? [])].flatMap((owner) => still.frame.draws[owner] ?? []);
  const shows = (expected: Picture, actual: Picture): boolean => meanErrorOf({ expected, actual }) >= MIN_EFFECT;

  let { frame } = still;
  let retouch: readonly string[] = [];
  const causes: Cause[] = [];
  const count = { none: 0, known: 1, far: 1, bug: 1, bugs: dice.whole(2, 3) }[group];
  let kind = group === 'far' ? group : KNOWN_KINDS[Math.floor(number / 3) % KNOWN_KINDS.length];
  for (let attempt = 1, before = clean; causes.length < count; attempt++) {
    if (group === 'bug' || group === 'bugs') {
      const { apply, about, change } = bugOf(dice, still.frame, seen);
      if (causes.some(({ subject }) => subject === change)) continue;
      const alone = await exactPicture(apply(still.frame));
      if (!shows(clean, alone)) continue;
      const together = causes.length > 0 ? await exactPicture(apply(frame)) : alone;
      if (!shows(before, together)) continue;
      causes.push({ kind: 'draw', about, subject: change, alone });
      [frame, before] = [apply(frame), together];
      continue;
    }
    // Some views show no object, and some no sky.
    if (attempt % MAX_ATTEMPTS === 0) kind = dice.pick(KNOWN_KINDS);
    const objects = seen.map(({ label }) => label.object).filter((name) => name.includes('#'));
    const fault = faultOf(kind, dice, capture, objects, still.mission?.sky?.schedule.cycleSeconds ?? 0);
    if (!fault) continue;
    const changed = fault.retouch ? frame : (await stillOf(fault)).frame;
    if (!fault.retouch && !shows(clean, await exactPicture(changed))) continue;
    causes.push({ kind: fault.kind, about: fault.about, subject: fault.subject });
    [frame, retouch] = [changed, fault.retouch ?? []];
  }

  const shoot = async (player?: Player): Promise<string> => {
    const wine = dice.pick([player, undefined]);
    const draw = async (each: Frame): Promise<Picture> =>
      wine?.draw(each) ?? (await drawPixels(each, { raster: 'hardware' })).rendered.picture;
    const loss = dice.pick(group === 'known' ? LOSSES.slice(0, 4) : LOSSES);
    return `${view}, ${wine ? 'Wine' : 'hardware'}, ${await saveShot({ frame, draw, retouch }, loss, dice, folder)}`;
  };
  const key = hashOf(hashOf(clean.pixels) + causes.map(({ about }) => about));
  return { group, options, causes, key, shoot };
}

/** Every built-in capture, one in the fourth mission, and three of the benchmarks' mission. */
function views(): [string, CaptureFile][] {
  const read = (name: string): CaptureFile => JSON.parse(readFileSync(packagePath('captures', name), 'utf8'));
  const names = readdirSync(packagePath('captures')).filter((name) => name.endsWith('.json'));
  return [
    ...names.sort().map((name): [string, CaptureFile] => [name, read(name)]),
    ['mission 4', { ...read('noon.json'), mission_path: 'MISSIONS/FparkanDemo.04/data.tma' }],
    ...largeMissionCaptures(3).map((each, at): [string, CaptureFile] => [`large ${at}`, each as CaptureFile]),
  ];
}

function largeGame(folder: string): string {
  const root = join(folder, 'game');
  if (existsSync(root)) return root;
  for (const [path, produce] of largeMissionFiles({ objectCount: 200, isHeavy: false }))
    writeFile(join(root, path), produce());
  return root;
}

function faultOf(kind: string, dice: Dice, capture: CaptureFile, objects: string[], day: number): Fault | undefined {
  const retouched = (...retouch: string[]): Fault => ({ kind, about: retouch.join(' '), retouch });
  const posed = (yaw: number, pitch: number, move: number[]): Fault => ({
    kind: 'camera',
    about: `turned ${yaw}, ${pitch} and moved ${move}`,
    capture: withPose(capture, yaw, pitch, move),
  });
  switch (kind) {
    case 'tone':
      return dice.pick([
        retouched('-gamma', String(1 + dice.signed(0.08, 0.3))),
        retouched('-evaluate', 'multiply', String(1 + dice.signed(0.06, 0.2))),
      ]);
    case 'channels':
      return dice.pick([retouched('-flip'), retouched('-color-matrix', '0 0 1 0 1 0 1 0 0')]);
    case 'blur':
      return retouched('-gaussian-blur', `0x${dice.range(0.9, 2)}`);
    case 'shift':
      return retouched('-roll', `+${dice.whole(1, 6)}+${dice.whole(0, 4)}`);
    case 'overlay': {
      const [x, y] = [dice.whole(5, WIDTH - 100), dice.whole(15, HEIGHT - 50)];
      const box = `rectangle ${x},${y} ${x + dice.whole(40, 90)},${y + dice.whole(20, 40)}`;
      const panel = ['-fill', `rgba(${dice.pick(['10,20,30', '40,90,60', '150,160,170'])},0.75)`, '-draw', box];
      const layer = [
        '-size',
        `${WIDTH}x${HEIGHT}`,
        'xc:none',
        ...panel,
        '-channel',
        'RGBA',
        '-blur',
        '0x2',
        '+channel',
      ];
      return dice.pick([
        retouched(...panel),
        retouched('(', ...layer, ')', '-composite'),
        retouched(
          '-font',
          'DejaVu-Sans-Bold',
          '-fill',
          'yellow',
          '-pointsize',
          '14',
          '-annotate',
          `+${x}+${y}`,
          `${dice.whole(24, 144)} fps`,
        ),
      ]);
    }
    case 'camera':
      return dice.pick([
        posed(dice.signed(0.3, 5), dice.signed(0, 2), [0, 0, 0]),
        posed(0, 0, [dice.signed(0.3, 3), dice.signed(0.3, 3), dice.signed(0, 1)]),
      ]);
    case 'far':
      return dice.pick([
        posed(0, 0, [dice.signed(0, 10), dice.signed(10, 30), 0]),
        posed(dice.signed(10, 30), 0, [dice.signed(0, 10), dice.signed(0, 10), 0]),
      ]);
    case 'phase': {
      const atmosphereSeconds = dice.range(0, day);
      return { kind, about: `${atmosphereSeconds} s`, options: { atmosphereSeconds } };
    }
    case 'rule': {
      // `build` only sets other rules, and 16-bit colour is another kind, which compression wipes out.
      const name = dice.pick(RULE_NAMES.filter((each) => !['build', 'bit-depth', 'dither'].includes(each)));
      const value = dice.pick(ruleOf(name).values.slice(1));
      return { kind, about: `${name}=${value}`, subject: `${name}=${value}`, options: { rules: { [name]: value } } };
    }
    default: {
      const subject = dice.pick(objects);
      if (!subject) return undefined;
      const by: [number, number, number] = [dice.signed(1, 10), dice.signed(1, 10), 0];
      const hidden = { kind, subject, about: `${subject} hidden`, options: { hideObjects: [subject] } };
      const moved = {
        kind,
        subject,
        about: `${subject} by ${by}`,
        options: { moveObjects: [{ object: subject, by }] },
      };
      // To move the building that fills the view is to move the camera.
      const fillsView = objects.filter((name) => name === subject).length > 0.9 * WIDTH * HEIGHT;
      return fillsView ? hidden : dice.pick([hidden, moved]);
    }
  }
}

/** Degrees about the camera's own axes, and a move ahead, left and up. The capture holds its matrix row by row. */
function withPose(capture: CaptureFile, yaw: number, pitch: number, move: number[]): CaptureFile {
  const pose = mat4.transpose(new Float32Array(Uint32Array.from(capture.selector0_words).buffer));
  mat4.translate(pose, move, pose);
  mat4.rotateZ(pose, (yaw * Math.PI) / 180, pose);
  mat4.rotateY(pose, (pitch * Math.PI) / 180, pose);
  const words = [...new Uint32Array(mat4.transpose(pose).buffer)];
  const inWorld = capture.effective_world_matrix_words ? { effective_world_matrix_words: words } : {};
  return { ...capture, selector0_words: words, ...inWorld };
}
