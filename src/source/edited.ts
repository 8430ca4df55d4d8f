/** `--edit`, applied to the frames of any source. */
import { applyEdit, type Edit, editText, parseEdit } from '../frame/edits.ts';
import type { Source, SourceFrame } from './source.ts';

/** The dump lists the edits. One that selects no draw of a frame adds a warning when that frame is built. */
export function withEdits(source: Source, texts: readonly string[]): Source {
  const edits = texts.map((text) => parseEdit(text) as Edit);
  const warnings = [...source.warnings];
  function* frames(): Generator<SourceFrame> {
    for (const { frame: given, facts, ...rest } of source.frames) {
      let frame = given;
      for (const edit of edits) {
        const before = frame;
        frame = applyEdit(before, edit);
        const warning = `--edit ${editText(edit)} selects no draw; inspect --list shows their names`;
        if (frame === before && !warnings.includes(warning)) warnings.push(warning);
      }
      const environment = { ...facts.environment, edits: [facts.environment.edits ?? [], edits.map(editText)].flat() };
      yield { ...rest, frame, facts: { ...facts, environment } };
    }
  }
  return { ...source, frames: frames(), warnings };
}
