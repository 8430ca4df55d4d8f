/** What each kind of result looks like on the command line. */

import { dirname } from 'node:path';
import type { Reported } from '../commands/batch/reports.ts';
import type { CameraSet } from '../commands/cameras/command.ts';
import type { AdapterHealth } from '../commands/doctor/command.ts';
import type { Inspection, ListedDraw } from '../commands/inspect/task.ts';
import type { RenderOutcome } from '../commands/render/command.ts';
import type { RenderResult } from '../commands/render/task.ts';
import type { ObjectInfo } from '../commands/session/task.ts';
import type { ListedDifference } from '../comparison/draws.ts';
import { ExitCode, worstOf } from '../core/errors.ts';
import { columnLines, countText, listText, printable } from '../core/wording.ts';
import { RULE_NAMES, RULES, ruleOf } from '../game/rules.ts';
import { sizeText } from '../image/picture.ts';
import { describeHistory } from '../report/pixel-history.ts';
import { textReport } from '../report/text.ts';
import type { FrameList } from '../trace/recording.ts';
import type { Survey } from '../trace/survey/survey.ts';
import { surveyText } from '../trace/survey/text.ts';
import type { Printout } from './output.ts';

/** Vulkan's number for R8G8B8A8_UNORM, which upstream's conversion script asks for. */
const READBACK_FORMAT = 37;

export function renderPrintout(result: RenderResult): Printout {
  const { warnings, notes, frames } = result;
  const value = { ...result, readback_format: READBACK_FORMAT };
  return { value, text: filesText(result), isRoutine: true, warnings, notes, coverage: frames.at(-1)?.coverage };
}

export function renderAllPrintout(outcomes: readonly RenderOutcome[]): Printout {
  const results = outcomes.flatMap((outcome) => ('failure' in outcome ? [] : outcome));
  const failed = outcomes.flatMap((outcome) => ('failure' in outcome ? outcome : []));
  const lines = [...results.map(filesText), ...failed.map(({ name, failure }) => `error: ${name}: ${failure.message}`)];
  return {
    value: outcomes,
    text: lines.join('\n'),
    isRoutine: failed.length === 0,
    warnings: results.flatMap(({ warnings }) => warnings),
    notes: results.flatMap(({ notes }) => notes),
    exitCode: worstOf(failed.map(({ failure }) => failure.exitCode)),
  };
}

/** The files of a still frame, or the first and last of a sequence. */
function filesText({ frames }: RenderResult): string {
  if (frames.length === 0) return 'nothing was drawn: the whole flight is a pause';
  const [first, last] = [frames.at(0), frames.at(-1)].map((frame) => Object.values(frame?.files ?? {}));
  if (frames.length <= 1) return first.map((path) => `wrote ${path}`).join('\n');
  return first.map((path, i) => `wrote ${path} to ${last[i]} (${frames.length} frames)`).join('\n');
}

export function camerasPrintout(set: CameraSet): Printout {
  const { missions, exitCode } = set;
  const lines = missions.map(({ mission, folder, files, failure }) =>
    failure ? `error: ${mission}: ${failure.message}` : `wrote ${countText(files.length, 'capture')} to ${folder}`,
  );
  const kept = missions.flatMap((mission) => mission.kept);
  const stale = missions.flatMap((mission) => mission.stale);
  const removed = missions.flatMap((mission) => mission.removed);
  return {
    value: set,
    text: lines.join('\n'),
    isRoutine: exitCode === ExitCode.Done,
    warnings: [
      ...missions.flatMap((mission) => mission.warnings),
      ...kept.map((path) => `${path} is left as it is: it is your own, was edited, or has a screenshot`),
    ],
    notes: [
      ...stale.map((path) => `${path} shows what the mission no longer has; --prune deletes it`),
      ...removed.map((path) => `removed ${path}, since the mission no longer has what it showed`),
    ],
    exitCode,
  };
}

export function batchPrintout({ results, page }: Reported): Printout {
  return {
    value: results,
    text: textReport(results, false),
    coloredText: textReport(results, true),
    warnings: [results, ...results.cases].flatMap(({ warnings = [] }) => warnings),
    notes: results.cases.flatMap(({ notes = [] }) => notes),
    pointer: page && `report: ${page}`,
    exitCode: results.exitCode,
  };
}

export function inspectionPrintout(inspection: Inspection): Printout {
  const { pixel, files, draws, differences, textures, warnings, notes } = inspection;
  const answers = [
    ...(draws ? [drawsText(draws)] : []),
    ...(differences ? [differencesText(differences)] : []),
    ...(pixel ? [describeHistory(pixel)] : []),
  ];
  const written = Object.values(files).map((path) => `wrote ${path}`);
  if (textures) {
    const where = textures.length > 0 ? ` to ${dirname(textures[0].files[0])}` : '';
    written.push(`wrote ${countText(textures.length, 'texture')}${where}`);
  }
  const text = [...answers, ...written].join('\n');
  return { value: inspection, text, isRoutine: answers.length === 0, warnings, notes };
}

function drawsText(draws: readonly ListedDraw[]): string {
  const rows = draws.map(({ draw, pass, source, indexRange, blend, material, textures }) => [
    ...[String(draw), pass, source.object, source.part, String(indexRange[1] / 3), blend, material ?? '-'],
    textures.map(({ name }) => name).join(' + '),
  ]);
  const header = ['draw', 'pass', 'object', 'part', 'triangles', 'blend', 'material', 'textures'];
  return columns([header, ...rows.map((row) => row.map((cell) => printable(cell)))]);
}

function differencesText(differences: readonly ListedDifference[]): string {
  if (differences.length === 0) return 'no draw differs';
  const rows = differences.map(({ draws, kind, name, changes }) => [
    ...draws.map((numbers) => listText(numbers.map(String)) || '-'),
    ...[kind, name, changes.join('; ')].map((cell) => printable(cell)),
  ]);
  return columns([['in A', 'in B', 'kind', 'name', 'changes'], ...rows]);
}

export function doctorPrintout(adapters: readonly AdapterHealth[]): Printout {
  const working = adapters.find(({ problem }) => problem === null);
  const lines = [
    `Node ${process.versions.node} on ${process.platform} ${process.arch}`,
    ...adapters.map(({ name, problem }, i) => {
      const title = i === 0 ? `${name} (the default)` : name;
      return problem === null ? `ok      ${title}` : `failed  ${title}: ${problem}`;
    }),
  ];
  if (working && working !== adapters[0]) lines.push(`The default does not work: pass --adapter "${working.name}"`);
  return { value: { adapters }, text: lines.join('\n'), exitCode: working ? ExitCode.Done : ExitCode.DeviceFailed };
}

export function missionsPrintout(missions: readonly string[]): Printout {
  return { value: missions, text: missions.map((path, i) => `${i + 1}  ${path}`).join('\n') };
}

export function objectsPrintout(objects: readonly ObjectInfo[]): Printout {
  const rounded = (vector: readonly number[]): number[] => vector.map((value) => Number(value.toFixed(1)));
  const rows = objects.map(({ name, kind, position, size, alias }) => [
    name,
    kind,
    rounded(position).join(','),
    rounded(size).join('×'),
    alias,
  ]);
  const heading = ['name', 'kind', 'position', 'size', objects.some(({ alias }) => alias !== '') ? 'also called' : ''];
  return { value: objects, text: columns([heading, ...rows]) };
}

export function framesPrintout(list: FrameList): Printout {
  const { frames, defaultFrame, warnings } = list;
  const rows = frames.map(({ number, firstCall, lastCall, draws, triangles, holdsScene, ...size }) => [
    ...[number, `${firstCall}-${lastCall}`, draws > 0 ? sizeText(size) : '-', draws, triangles].map(String),
    holdsScene ? 'yes' : 'no',
    number === defaultFrame ? 'the default' : '',
  ]);
  const heading = ['frame', 'calls', 'size', 'draws', 'triangles', 'scene', ''];
  return { value: list, text: rows.length > 0 ? columns([heading, ...rows]) : 'no whole frame', warnings };
}

/** Its warnings are part of its text, which is all that a user sends. */
export function surveyPrintout(survey: Survey): Printout {
  return { value: survey, text: surveyText(survey) };
}

export function rulesPrintout(): Printout {
  const blocks = RULE_NAMES.map((name) => `${name}=${ruleOf(name).values.join('|')}\n  ${ruleOf(name).about}`);
  return {
    value: RULES,
    text: [...blocks, '', 'The first value is the default, unless the install says otherwise.'].join('\n'),
  };
}

function columns(rows: readonly (readonly string[])[]): string {
  return columnLines(rows).join('\n');
}
