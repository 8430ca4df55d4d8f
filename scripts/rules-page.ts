import { RULE_NAMES, type Rule, ruleOf } from '../src/game/rules.ts';

const TABLE = /(<!-- rules: [^\n]*-->\n)[\s\S]*?(<!-- end of rules -->)/;

const STANDINGS: Readonly<Record<Rule['standing'], string>> = {
  build: 'build',
  setting: 'setting',
  unknown: 'not measured',
};

/** The text of `docs/reference/rules.md`, with its table made anew from the table of rules. */
export function withRulesTable(page: string): string {
  if (!TABLE.test(page)) throw new Error('the page has lost the comments around its table of rules');
  const rows = RULE_NAMES.map((name) => {
    const { values, about, standing, defaultIf } = ruleOf(name);
    const other = defaultIf ? ` With \`${defaultIf.when}=${defaultIf.is}\` the default is \`${defaultIf.value}\`.` : '';
    return `| \`${name}\` | ${values.map((value) => `\`${value}\``).join(', ')} | ${STANDINGS[standing]} | ${about}${other} |\n`;
  });
  const table = `| Rule | Values, default first | Why it varies | What it decides |\n|---|---|---|---|\n${rows.join('')}`;
  return page.replace(TABLE, (_, start, end) => `${start}\n${table}\n${end}`);
}
