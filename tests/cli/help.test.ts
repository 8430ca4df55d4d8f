import { expect, test } from 'vitest';
import { COMMANDS } from '../../src/cli/commands.ts';
import { flagGroupsOf } from '../../src/cli/help.ts';
import { flagName } from '../../src/core/options.ts';
import { cli } from '../support/cli.ts';

test('the help of the program starts with the commands, and fits a screen of 80×24', async () => {
  const lines = (await cli(['--help'])).stdout.trimEnd().split('\n');
  expect(lines[2]).toBe('Commands:');
  expect(lines.slice(3, lines.indexOf('', 3)).map((line) => line.trim().split(' ')[0])).toEqual(Object.keys(COMMANDS));
  expect(lines.length).toBeLessThan(24);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
});

test("a command's help has its examples first, then its common flags, and every flag once", async () => {
  const { stdout } = await cli(['compare', '--help']);
  expect(stdout.match(/^\w.*:$/gm).slice(0, 3)).toEqual(['Examples:', 'Arguments:', 'Common flags:']);
  expect(stdout).toMatch(/^Examples:\n {2}fparkan-render compare shot/m);
  expect(stdout).toMatch(/^Common flags:\n {2}--root <dir>/m);
  const listed = [...stdout.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)/gm)].map((match) => match[1]);
  const flags = Object.values(COMMANDS.compare.options).map(flagName).filter(Boolean);
  expect(listed.toSorted()).toEqual([...flags, '--json', '--quiet', '--coverage', '--help'].toSorted());
});

test.each(Object.entries(COMMANDS))('%s has an example, and the flags that it calls common', (_, command) => {
  const [[, first]] = flagGroupsOf(command);
  expect(first).toHaveLength(command.common?.length ?? 0);
  expect(command.examples).not.toEqual([]);
});

test('a misspelt flag of the program itself gets a suggestion, although its help lists none', async () => {
  expect((await cli(['--top-dwn'])).stderr).toContain('Did you mean --top-down?');
});
