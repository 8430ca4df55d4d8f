/** `--try`: which rules it takes, and which values of them it draws. */
import { checkLimit } from '../../core/limits.ts';
import { choice, listOf, option } from '../../core/options.ts';
import { RULE_NAMES, type RuleName, ruleOf } from '../../game/rules.ts';

export const TRY_OPTIONS = {
  try: option(
    '--try <rule[,rule]>',
    // PowerShell turns the commas of an unquoted list into spaces.
    listOf(choice(RULE_NAMES), /[, ]+/),
    'give the error under every value of these rules, and every combination of them',
  ),
};

/** The defaults come first, so that they win a tie. */
export function ruleCombinations(names: readonly RuleName[]): Record<string, string>[] {
  const count = names.reduce((product, name) => product * ruleOf(name).values.length, 1);
  checkLimit('ruleCombinations', count, 'the number of combinations that --try would draw');
  return names.reduce<Record<string, string>[]>(
    (sofar, name) => sofar.flatMap((rules) => ruleOf(name).values.map((value) => ({ ...rules, [name]: value }))),
    [{}],
  );
}
