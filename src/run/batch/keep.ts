import { join } from 'node:path';
import { writeOutput } from '../../core/files.ts';
import type { Verdict } from '../../report/results.ts';
import { type Exhibits, viewPath, viewScript } from '../../report/view.ts';
import { frameFiles } from './frame-files.ts';
import { FRAMES_FOLDER } from './report-folder.ts';
import type { Errand } from './run-batch.ts';

/** Writes a case's pictures for the HTML report, if it has any and there is to be one. */
export async function keepView(errand: Errand<object, object>, exhibits: Exhibits): Promise<Pick<Verdict, 'view'>> {
  if (errand.options.html === false || !(exhibits.expected ?? exhibits.actual)) return {};
  const view = viewPath(errand.name);
  writeOutput(join(errand.folder, view), await viewScript(exhibits));
  return { view };
}

/** Writes what was drawn beside the report. */
export async function keepFrame(
  { folder, name }: Errand<object, object>,
  png: Uint8Array,
  dump: string,
): Promise<void> {
  const files = frameFiles(join(folder, FRAMES_FOLDER), name);
  await Promise.all([writeOutput(files.png, png), writeOutput(files.dump, dump)]);
}
