/** The two or three pictures of a case of `compare`, and which of them are held to each other. */

import type { Sides } from '../../comparison/pair.ts';
import type { Side } from '../../comparison/side.ts';
import type { Trials } from '../../comparison/trials.ts';
import type { Capture } from '../../game/camera/capture.ts';
import type { Picture } from '../../image/picture.ts';
import type { CandidateFile } from '../../source/candidate.ts';
import { readCandidate } from '../../source/candidate.ts';
import type { Input } from '../../source/input.ts';
import type { CaseOptions } from '../../source/options.ts';
import type { Areas } from '../../source/screenshot.ts';

/** At least one of `reference` and `candidate` is given. Both have the size of our frame. */
export interface Lineup {
  /** Gives our frame. */
  readonly scene: Input;
  /** Draws it again for a search. */
  readonly trials: Trials;
  /** The screenshot, or the recording as we draw it. */
  readonly reference?: Side;
  /** It is read once our own picture is there, by which a raw file's byte order is told. */
  readonly candidate?: { readonly path: string; read(render: Picture): Side };
  readonly areas?: Areas;
}

/** A candidate is on trial if there is one. Our frame then serves as its reference, or only names its pixels. */
export function sidesOf({ reference, candidate, areas }: Lineup, render: Side & { picture: Picture }): Sides {
  if (!candidate) return { expected: reference ?? render, actual: render, areas };
  const expected = reference ? { ...reference, attribution: render.attribution } : render;
  return { expected, actual: candidate.read(render.picture), areas };
}

/** The first reading settles a raw file's byte order, and the file is not read again. */
export function candidateAt(
  file: CandidateFile,
  capture: Capture | undefined,
  options: CaseOptions,
): Lineup['candidate'] {
  let side: Side | undefined;
  const read = (render: Picture): Side => {
    side ??= { origin: 'candidate', ...readCandidate(file, render, capture, options) };
    return side;
  };
  return { path: file.path, read };
}
