import { ExitCode } from '../../core/errors.ts';
import type { MissionCounts } from '../../game/mission/mission.ts';
import { exitCodeOf, type MissionReport, type Verification } from './verify.ts';

const STATUSES: Readonly<Record<ExitCode, string>> = {
  [ExitCode.Done]: 'ok',
  [ExitCode.Differences]: 'differs from the shipped game',
  [ExitCode.BadInput]: 'not wholly readable',
  [ExitCode.DeviceFailed]: 'not drawn',
};

export function verificationText({ edition, archives, unreadable, missions }: Verification): string {
  const statuses = missions.map((mission) => STATUSES[exitCodeOf(mission)]);
  const tally = [...new Set(statuses)].map(
    (status) => `${statuses.filter((other) => other === status).length} ${status}`,
  );
  return [
    `${archives.materials} materials, ${archives.textures} textures, ${archives.lightmaps} lightmaps; known figures are those of ${edition}`,
    ...unreadable.map((message) => `unreadable: ${message}`),
    ...missions.flatMap((mission, i) => [
      '',
      `${i + 1}  ${mission.path}: ${statuses[i]}`,
      ...linesOf(mission).map((line) => `   ${line}`),
    ]),
    '',
    `missions: ${tally.join(', ')}`,
  ].join('\n');
}

function linesOf({ counts, drawCount, coverage, unreadable, warnings, figures, failure }: MissionReport): string[] {
  const differing = figures.filter(({ matches }) => !matches);
  const counters = Object.entries(coverage).map(([name, count]) => `${name}=${count}`);
  return [
    ...(counts ? countLines(counts) : []),
    ...(drawCount === null ? [] : [`frame: ${drawCount} draws`]),
    ...(counters.length > 0 ? [`coverage: ${counters.join(' ')}`] : []),
    ...(figures.length > 0 ? [`known figures: ${figures.length - differing.length} of ${figures.length} match`] : []),
    ...differing.map(
      ({ what, expected, found }) => `differs: ${what}: ${found ?? 'none'}, where the shipped game has ${expected}`,
    ),
    ...warnings.map((warning) => `warning: ${warning}`),
    ...unreadable.map((message) => `unreadable: ${message}`),
    ...(failure ? [`error: ${failure.message}`] : []),
  ];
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
