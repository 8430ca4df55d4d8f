import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withRulesTable } from '../../scripts/rules-page.ts';
import { packagePath } from '../../src/core/package-root.ts';
import { DEFAULT_RULES, RULE_NAMES, recordedRules, resolveRules, ruleOf, ruleWarnings } from '../../src/game/rules.ts';

test.each([
  ['reflection-limit', '1024', '256'],
  ['wave-size', '128', '32'],
  ['stars', 'on', 'off'],
  ['flare-gate', 'off-axis', 'on-axis'],
  ['fog-by-blend', 'all', 'all'],
  ['briefing-tangent', 'edge', 'through'],
  ['water-filter', 'linear', 'linear'],
])('%s is %s in the Russian build and %s in the English one', (name, ru, en) => {
  expect([DEFAULT_RULES[name], resolveRules({ build: 'en' })[name]]).toEqual([ru, en]);
});

test('a later layer wins, and a default that follows from another rule follows its final value', () => {
  expect(resolveRules({ water: 'plain' }, undefined, { water: 'mirror' }, {}).water).toBe('mirror');
  expect(resolveRules({ build: 'en' }, { build: 'ru' })).toEqual(DEFAULT_RULES);
  expect(resolveRules({ 'wave-size': '128' }, { build: 'en' })).toMatchObject({ 'wave-size': '128', stars: 'off' });
});

test('light discs are off at quality 0, unless they are asked for', () => {
  const discsOf = (given) => resolveRules(given)['light-discs'];
  expect([{}, { quality: '1' }, { quality: '0' }, { quality: '0', 'light-discs': 'on' }].map(discsOf)).toEqual([
    'on',
    'on',
    'off',
    'on',
  ]);
});

test('only a quality below 2 is warned of', () => {
  expect(['2', '1', '0'].map((quality) => ruleWarnings(resolveRules({ quality })).length)).toEqual([0, 1, 1]);
});

test('a file that records no rules was drawn as the first release drew it', () => {
  expect(recordedRules()).toEqual({
    ...DEFAULT_RULES,
    'light-discs': 'off',
    'lode-markers': 'off',
    'indoor-weather': 'drawn',
    'fog-by-blend': 'fx',
    'first-person': 'off',
    'self-motion': 'off',
    'floor-contact': 'off',
  });
});

test.each(RULE_NAMES)('the row of %s names only rules and values that exist', (name) => {
  const { values, unrecorded = values[0], defaultIf = { when: name, is: values[0], value: values[0] } } = ruleOf(name);
  expect(values).toEqual(expect.arrayContaining([unrecorded, defaultIf.value]));
  expect(ruleOf(defaultIf.when).values).toContain(defaultIf.is);
});

test('docs/reference/rules.md holds the table that `npm run schemas` generates', () => {
  const page = readFileSync(packagePath('docs', 'reference', 'rules.md'), 'utf8').replaceAll('\r\n', '\n');
  expect(page).toBe(withRulesTable(page));
});
