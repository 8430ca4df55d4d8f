/** What a case's task leaves in the report's folder. */
import { join, sep } from 'node:path';
import { failureOf, type InputError } from '../../core/errors.ts';
import { changeFiles, writeFile } from '../../core/write.ts';
import type { Finding } from '../../explain/findings.ts';
import { frameOutputs, keepMask } from '../../files/report-folder.ts';
import { errorCase, type Verdict } from '../../report/results.ts';
import { type CasePictures, viewOf } from '../../report/view.ts';
import type { CaseOptions } from '../../source/options.ts';

/** What the task of every batch is given for one case. */
export interface CaseJob {
  readonly name: string;
  readonly options: CaseOptions;
  readonly report: { readonly folder: string; readonly html: boolean };
}

/** Writes a case's pictures for the HTML report, if it has any and there is to be one. */
export function keepView({ report }: CaseJob, pictures: CasePictures): Pick<Verdict, 'view'> {
  if (!report.html || !(pictures.expected ?? pictures.actual)) return {};
  const { path, script } = viewOf(pictures);
  writeFile(join(report.folder, path), script);
  return { view: path };
}

/** The verdict of a case with bad input. Its report still shows the pictures that could be read. */
export function keepError(job: CaseJob, error: InputError, pictures: CasePictures): Verdict {
  const { name, ...result } = errorCase(job.name, failureOf(error));
  return { ...result, ...keepView(job, pictures) };
}

/** Writes what was drawn. It is a task's last step, since the results list no frame for a case that is in error. */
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
