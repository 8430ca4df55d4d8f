/** The commands that draw or pair one moment many times over. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFile } from '../../src/core/write.ts';
import { readBundle } from '../../src/game/dump/bundle.ts';
import { recordFrame } from '../../tests/generators/frame-recording.ts';
import { LARGE_MISSION } from '../../tests/generators/large-mission.ts';
import { snappyFile } from '../../tests/generators/trace-stream.ts';
import { command, type Figure, race, type Setup } from './measure.ts';
import { captures, FOLDER, game, MISSIONS, OUT, renderArgs } from './workload.ts';

/** The screenshot is drawn by the other rasteriser and under another rule, so the search never ends on a perfect match. */
export async function explain({ current, baseline }: Setup): Promise<Figure[]> {
  command(baseline, [...renderArgs(1, MISSIONS.heavy), '--raster', 'hardware', '--rule', 'texture-filter=bilinear']);
  const capture = join(FOLDER, 'shots', 'shot.json');
  writeFile(capture, readFileSync(join(captures(1), '0.json')));
  writeFile(join(FOLDER, 'shots', 'shot.png'), readFileSync(join(OUT, '0.render.png')));
  const args = ['compare', capture, '--explain', '--root', game(MISSIONS.heavy), '--out', OUT];
  const [now, before] = await race(1, ...[current, baseline].map((copy) => () => command(copy, args)));
  return [{ name: '`compare --explain`', unit: 's', value: now / 1000, baseline: before / 1000 }];
}

/** The recording is of the first capture's own frame, so it matches. */
export async function recording({ current, baseline }: Setup): Promise<Figure[]> {
  command(current, [...renderArgs(1, MISSIONS.heavy), '--bundle', '--no-image']);
  const { frame, facts } = readBundle(readFileSync(join(OUT, '0.bundle.zip')), 'the bundle');
  const path = join(FOLDER, 'frame.trace');
  writeFile(path, snappyFile(recordFrame(frame, { camera: facts.camera ?? undefined }).take()));
  const moment = ['--mission', LARGE_MISSION, '--atmosphere-seconds', String(facts.clocks?.atmosphereSeconds)];
  const commands = [
    ['compare', path, '--root', game(MISSIONS.heavy), ...moment],
    ['replay', path],
  ];
  const [now, replay, before, replayBefore] = await race(
    1,
    ...[current, baseline].flatMap((copy) => commands.map((args) => () => command(copy, [...args, '--out', OUT]))),
  );
  const name = '`compare` of a recording, with its phase given';
  return [
    { name, unit: 's', value: now / 1000, baseline: before / 1000 },
    { name: `${name} ÷ its \`replay\``, unit: '', value: now / replay, baseline: before / replayBefore },
  ];
}
