/** What a case's task leaves in the report's folder. */

import { join, sep } from 'node:path';
import type { Comparison } from '../../comparison/comparison.ts';
import type { Remarks, Role, Side } from '../../comparison/side.ts';
import type { Verdict } from '../../comparison/verdict.ts';
import { mergeCoverage } from '../../core/coverage.ts';
import { failureOf, type InputError } from '../../core/errors.ts';
import { changeFiles, writeFile } from '../../core/write.ts';
import type { Finding } from '../../explain/findings.ts';
import { frameOutputs, keepMask } from '../../files/report-folder.ts';
import { errorCase, outcomeOf } from '../../report/results.ts';
import type { CaseOutcome } from '../../report/results-schema.ts';
import { type CasePictures, viewOf } from '../../report/view.ts';
import type { CaseOptions } from '../../source/options.ts';

/** What the task of every batch is given for one case. */
export interface CaseJob {
  readonly name: string;
  readonly options: CaseOptions;
  readonly report: { readonly folder: string; readonly html: boolean };
}

/** Writes a case's pictures for the HTML report, if it has any and there is to be one. */
export function keepView({ report }: CaseJob, pictures: CasePictures): Pick<CaseOutcome, 'view'> {
  if (!report.html || !(pictures.expected ?? pictures.actual)) return {};
  const { path, script } = viewOf(pictures);
  writeFile(join(report.folder, path), script);
  return { view: path };
}

/**
 * The result of a comparison.
 *
 * @param isShown whether the report gets its pictures
 * @param render our own frame, where it is neither of the two sides
 */
export function keepComparison(
  job: CaseJob,
  comparison: Comparison,
  verdict: Verdict,
  { isShown, render }: { readonly isShown: boolean; readonly render?: Side },
): CaseOutcome & Required<Pick<Remarks, 'warnings' | 'notes'>> {
  const { expected, actual, areas, pair, metrics, causes, regions, draws, findingViews } = comparison;
  const remarks: Remarks[] = [render ?? {}, expected, actual, areas ?? {}];
  const allOf = (kind: 'warnings' | 'notes'): string[] => [...new Set(remarks.flatMap((each) => each[kind] ?? []))];
  const counters = remarks.flatMap(({ coverage }) => (coverage ? [coverage] : []));
  const pngOf = (role: Role): Uint8Array | undefined =>
    !pair || pair[role] === comparison[role].picture ? comparison[role].png : undefined;
  const { attribution, ...pictures } = pair ?? {
    expected: expected.picture,
    actual: actual.picture,
    attribution: actual.attribution,
  };
  return {
    ...outcomeOf(verdict),
    ...{ metrics, adjusted: comparison.adjusted, causes, regions },
    findings: comparison.findings?.map(({ maskPng, ...finding }) =>
      maskPng ? { ...finding, ...maskRemedy(job.report.folder, maskPng) } : finding,
    ),
    ...draws?.kept,
    coverage: counters.length > 0 ? mergeCoverage(...counters) : undefined,
    warnings: allOf('warnings'),
    notes: allOf('notes'),
    ...(isShown &&
      keepView(job, {
        ...pictures,
        ...attribution,
        expectedPng: pngOf('expected'),
        actualPng: pngOf('actual'),
        render: render?.picture,
        findingViews,
      })),
  };
}

/** The verdict of a case with bad input. Its report still shows the pictures that could be read. */
export function keepError(job: CaseJob, error: InputError, pictures: CasePictures): CaseOutcome {
  const { name, ...result } = errorCase(job.name, failureOf(error));
  return { ...result, ...keepView(job, pictures) };
}

export function keepFrame({ report, name }: CaseJob, png: Uint8Array, dump: string): void {
  changeFiles(
    frameOutputs(report.folder, name).map(({ path, kind }) => ({ path, content: kind === 'png' ? png : dump })),
  );
}

/** Writes a finding's mask into a report's folder, and gives the remedy that names it. */
export function maskRemedy(folder: string, png: Uint8Array): Pick<Finding, 'remedy' | 'fields' | 'mask'> {
  const mask = keepMask(folder, png);
  // Every shell takes forward slashes, and bash would swallow the others.
  const path = join(folder, mask).replaceAll(sep, '/');
  return { remedy: ['--mask', path], fields: { masks: [path] }, mask };
}
