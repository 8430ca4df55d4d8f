/** The two or three pictures of a case of `compare`, and which of them are held to each other. */

import type { Sides } from '../../comparison/pair.ts';
import type { Side } from '../../comparison/side.ts';
import type { Trials } from '../../comparison/trials.ts';
import { InputError } from '../../core/errors.ts';
import type { Capture } from '../../game/camera/capture.ts';
import type { Picture } from '../../image/picture.ts';
import { type CandidateFile, readCandidate } from '../../source/candidate.ts';
import type { Input, Still } from '../../source/input.ts';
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
  readonly candidate?: CandidateFile & { read(render: Picture): Side };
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
    if (file.path === file.drawList)
      throw new InputError(
        `${file.path}: --try and --fit-atmosphere need a screenshot, or the candidate's picture beside its draw list`,
      );
    side ??= { origin: 'candidate', ...readCandidate(file, render, capture, options) };
    return side;
  };
  return { ...file, read };
}

/** Pairs the candidate's draw list, if it has one, with our frame. */
export async function withDrawList(lineup: Lineup, ours: Still, options: CaseOptions): Promise<Lineup> {
  const { candidate } = lineup;
  if (candidate?.drawList === undefined) return lineup;
  const { candidateListSide } = await import('../../comparison/draw-list.ts');
  const listed = await candidateListSide(candidate.drawList, ours, candidate.path !== candidate.drawList, options);
  const read = (render: Picture): Side => {
    if (listed.picture) return listed;
    const pictured = candidate.read(render);
    return { ...listed, ...pictured, notes: [pictured, listed].flatMap(({ notes = [] }) => notes) };
  };
  return { ...lineup, candidate: { ...candidate, read } };
}
