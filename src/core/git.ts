import { InputError } from './errors.ts';

/** A file as Git left it. The real one is still in the repository, so it must not be taken for damaged and replaced. */
export class GitError extends InputError {
  /** What a Git LFS pointer says of the real file. */
  readonly target: { readonly bytes: number; readonly sha256: string } | null;

  constructor(message: string, target: GitError['target'] = null) {
    super(message);
    this.target = target;
  }
}

/** A pointer, or the path in a link, is never longer. */
export const LONGEST_STAND_IN: number = 1024;

const STAND_INS: readonly (readonly [RegExp, string])[] = [
  [/^version https:\/\/(git-lfs|hawser)/, 'a Git LFS pointer, not the file itself; run "git lfs pull"'],
  [/^\S*\/annex\/objects\//, 'a git-annex pointer, not the file itself; run "git annex get"'],
  [
    /^[^\0\n{["]+\.(png|json|zip|trace|rlb|lib|msh|wea|ske|tma|dat|sav|dll|ini)$/i,
    'a symbolic link that Git checked out as text; run "git config core.symlinks true", and check it out again',
  ],
];

/** A PNG's signature holds both kinds of line ending, so that a conversion either way shows. */
const CONVERTED_PNGS = ['\x89PNG\n\x1a\n', '\x89PNG\r\n\x1a\r\n', '\x89PNG\r\r\n\x1a\r\n'];

/** Names what Git can do to a file in a checkout, so that the user is not told of a damaged PNG or of bad JSON. */
export function refuseGitArtifact(bytes: Buffer, path: string): void {
  const head = bytes.toString('latin1', 0, LONGEST_STAND_IN);
  const standIn = bytes.length <= LONGEST_STAND_IN && STAND_INS.find(([pattern]) => pattern.test(head));
  if (standIn) {
    const target = /^oid sha256:([0-9a-f]{64})\s+size (\d+)/m.exec(head);
    throw new GitError(`${path}: it is ${standIn[1]}`, target && { bytes: Number(target[2]), sha256: target[1] });
  }
  if (CONVERTED_PNGS.some((signature) => head.startsWith(signature))) {
    throw new GitError(
      `${path}: Git has converted the line endings in this PNG; add "*.png binary" to .gitattributes, and check it out again or restore it`,
    );
  }
  if (/\.json$/i.test(path) && (head.startsWith('<<<<<<< ') || bytes.includes('\n<<<<<<< '))) {
    throw new GitError(
      `${path}: it holds the markers of a Git merge conflict; take a side with "git checkout --ours" or "--theirs"`,
    );
  }
}
