// Runs the commands of each page of the guide, in order and in a folder of their own. A command must succeed, unless its
// comment gives another exit code. A block of text after it must be among what it prints, whatever the numbers are.
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../src/core/package-root.ts';
import { openStill } from '../src/source/input.ts';
import { recordFrame } from './generators/frame-recording.ts';
import { scratch } from './support/cli.ts';
import { run } from './support/in-process.ts';
import { saved } from './trace/recordings.ts';

/** What a page asks its reader to bring. */
const BROUGHT = {
  async 'recording.md'(cwd) {
    const view = { demo: true, mission: '2', atmosphereSeconds: 420, size: { width: 160, height: 90 } };
    const rules = { 'texture-filter': 'bilinear' };
    const { frame, sample } = await openStill(undefined, { ...view, rules, wholeReflection: true });
    cpSync(saved(recordFrame(frame, { camera: sample.camera })), join(cwd, 'game.trace'));
  },
};

/** Gives what the line prints. */
async function runLine(line, cwd) {
  const [command, comment = ''] = line.split(/ +# /);
  const [program, ...args] = command
    .split(' ')
    .map((word) => (/^(docs|captures)\//.test(word) ? packagePath(word) : word));
  if (program === 'cp') return cpSync(join(cwd, args[0]), join(cwd, args[1])) ?? '';
  if (program === 'node') return execFileSync(process.execPath, args, { cwd, encoding: 'utf8' });
  expect([program, args[0]]).toEqual(['npx', 'fparkan-render']);
  const { code, stdout, stderr } = await run(args.slice(1), { cwd });
  expect(code, `${line}\n${stdout}${stderr}`).toBe(Number(/exits with (\d)/.exec(comment)?.[1] ?? 0));
  return stdout;
}

const withoutNumbers = (text) => text.replace(/\d+(\.\d+)?/g, '0');

test.each(readdirSync(packagePath('docs', 'guide')))('the commands of %s do what it says', async (name) => {
  const page = readFileSync(packagePath('docs', 'guide', name), 'utf8').replaceAll('\r\n', '\n');
  const blocks = [...page.matchAll(/^```(sh|text)\n(.*?)\n```/gms)];
  expect(blocks).not.toEqual([]);
  const cwd = scratch();
  await BROUGHT[name]?.(cwd);
  let printed = '';
  for (const [, language, text] of blocks) {
    for (const line of text.split('\n')) {
      if (language === 'sh') printed = await runLine(line, cwd);
      else expect(withoutNumbers(printed)).toContain(withoutNumbers(line.trim()));
    }
  }
});
