import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { remedyText } from '../../src/explain/findings.ts';

test('what a shell would split, or take for a number or a comment, is quoted', () => {
  const remedy = ['--gamma', '1.18', '--shift', '-3,2', '--rule', 'water=plain', '--mask', 'my out/a&b #1.png'];
  expect(remedyText(remedy)).toBe('--gamma 1.18 --shift "-3,2" --rule water=plain --mask "my out/a&b #1.png"');
});

test('what one of the shells would expand even in quotes is not printed', () => {
  expect(remedyText(['$(a)`b`%c%!d"e”\\\n'])).toBe('"?(a)?b??c??d?e???"');
});

test.skipIf(process.platform === 'win32')('a shell gets back the very arguments', () => {
  const remedy = ['--move-object', '8:1.5,-2,0', '--offset', '-6', '--mask', "it's (a) ~ {b,c}; * ü.png"];
  const { stdout } = spawnSync('sh', ['-c', `printf '%s\\n' ${remedyText(remedy)}`], { encoding: 'utf8' });
  expect(stdout.trimEnd().split('\n')).toEqual(remedy);
});
