/** `--edit`, applied to the frames of any source. */
import { applyEdits, type Edit, editText, parseEdit, whyIdle } from '../frame/edits.ts';
import type { Source, SourceFrame } from './source.ts';

/** `texts` have been checked as options. */
export function editsOf(texts: readonly string[]): Edit[] {
  return texts.map((text) => parseEdit(text) as Edit);
}

/** The dump lists the edits. One that does not apply to a frame adds a warning when that frame is built. */
export function withEdits(source: Source, texts: readonly string[]): Source {
  const edits = editsOf(texts);
  const warnings = [...source.warnings];
  function* frames(): Generator<SourceFrame> {
    for (const { frame, facts, ...rest } of source.frames) {
      for (const edit of edits) {
        const cause = whyIdle(frame, edit);
        const warning = `--edit ${editText(edit)} ${cause}`;
        if (cause && !warnings.includes(warning)) warnings.push(warning);
      }
      const environment = { ...facts.environment, edits: [facts.environment.edits ?? [], edits.map(editText)].flat() };
      yield { ...rest, frame: applyEdits(frame, edits), unedited: frame, facts: { ...facts, environment } };
    }
  }
  return { ...source, frames: frames(), warnings };
}
