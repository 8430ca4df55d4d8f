import { exitCodeOf, type Verification } from '../commands/verify/command.ts';
import type { MissionReport } from '../commands/verify/task.ts';
import { groupBy } from '../core/collections.ts';
import { ExitCode } from '../core/errors.ts';
import { countText, pairsText } from '../core/wording.ts';
import type { ViewCounts } from '../game/camera/view-check.ts';
import type { Build } from '../game/editions.ts';
import type { MissionCounts } from '../game/mission/mission.ts';

const STATUSES: Readonly<Record<ExitCode, string>> = {
  [ExitCode.Done]: 'ok',
  [ExitCode.Differences]: 'differs from the shipped game',
  [ExitCode.BadInput]: 'not wholly readable',
  [ExitCode.DeviceFailed]: 'not drawn',
  [ExitCode.Bug]: 'met a bug in this program',
};

export function verificationText(verification: Verification): string {
  const { program, edition, build, rules, warnings, hashes, unopened, archives, missions, totals } = verification;
  const statuses = missions.map((mission) => STATUSES[exitCodeOf(mission)]);
  const tally = [...groupBy(statuses, String)].map(([status, { length }]) => `${length} ${status}`);
  return [
    `fparkan-render ${program.version}, Node ${program.node} on ${program.system}`,
    `edition: ${edition}`,
    `build: ${buildText(build)}`,
    `rules from the install: ${pairsText(rules, ', ') || 'none'}`,
    ...warnings.map((warning) => `warning: ${warning}`),
    ...Object.entries(hashes).map(([file, hash]) => unopened[file] ?? `${file}: ${hash ? `hash ${hash}` : 'absent'}`),
    `${archives.materials} materials, ${archives.textures} textures, ${archives.lightmaps} lightmaps`,
    ...missions.flatMap((mission, i) => [
      '',
      `${i + 1}  ${mission.path}: ${statuses[i]}`,
      ...linesOf(mission).map((line) => `   ${line}`),
    ]),
    '',
    ...totals.map(
      ({ what, expected, found, matches }) =>
        `${what}: ${found}, ${matches ? 'as shipped' : `where the shipped game has ${expected}`}`,
    ),
    `missions: ${tally.join(', ')}`,
  ].join('\n');
}

function buildText({ name, release, file }: Build): string {
  if (!file) return `${name} is assumed, since there is no Terrain.dll`;
  return `${name}; Terrain.dll has ${file.bytes} bytes and hash ${file.hash} (${release ?? 'not on record'})`;
}

function linesOf({ counts, views, drawCount, coverage, problems, figures, failure }: MissionReport): string[] {
  const checks = figures.filter(({ isNote }) => !isNote);
  const matching = checks.filter(({ matches }) => matches);
  const counters = pairsText(coverage);
  return [
    ...(counts ? countLines(counts) : []),
    ...(views ? [viewsLine(views)] : []),
    ...(drawCount === null ? [] : [`frame: ${drawCount} draws`]),
    ...(counters ? [`coverage: ${counters}`] : []),
    ...(checks.length > 0 ? [`known figures: ${matching.length} of ${checks.length} match`] : []),
    ...figures.filter(({ matches }) => !matches).map(figureLine),
    ...problems.map(problemLine),
    ...(failure ? [`error: ${failure.message}`] : []),
  ];
}

function viewsLine({ hero, unitsWithCameras, briefing }: ViewCounts): string {
  const flight = briefing && `a briefing of ${countText(briefing.waypoints, 'waypoint')} and ${briefing.seconds} s`;
  const start = hero === null ? 'no hero' : `the hero is ${hero}`;
  return `views: ${start}; ${countText(unitsWithCameras, 'unit')} with a camera; ${flight ?? 'no briefing'}`;
}

function figureLine({ what, expected, found, isNote }: MissionReport['figures'][number]): string {
  const source = isNote ? 'openparkan computes' : 'the shipped game has';
  return `${isNote ? 'note' : 'differs'}: ${what}: ${found ?? 'none'}, where ${source} ${expected}`;
}

function problemLine({ counter, message, file, entry, offset, hash }: MissionReport['problems'][number]): string {
  const facts = Object.entries({ file, entry, offset, hash }).filter(([, value]) => value !== null);
  return `${counter ? 'warning' : 'unreadable'}: ${message} [${facts.map((fact) => fact.join(' ')).join(', ')}]`;
}

function countLines(counts: MissionCounts): string[] {
  const [buildings, units, vegetation, rocks] = counts.objectsByKind;
  const [fine, coarse] = counts.terrainFacesByLevel;
  return [
    `objects: ${counts.objects} (buildings ${buildings}, units ${units}, vegetation ${vegetation}, rocks ${rocks})`,
    `components: ${counts.components}, of which ${counts.drawnComponents} are drawn, with ${counts.objectFaces} faces`,
    `terrain: ${counts.terrainVertices} vertices, ${fine + coarse} faces (${fine} fine, ${coarse} coarse)`,
  ];
}
