import { CHANGES, type ChangeName, changeNotation, SELECTORS } from '../src/frame/edits.ts';

const TABLES = /(<!-- edits: [^\n]*-->\n)[\s\S]*?(<!-- end of edits -->)/;

/** The text of `docs/reference/findings.md`, with its tables made anew from those of selections and changes. */
export function withEditTables(page: string): string {
  if (!TABLES.test(page)) throw new Error('the page has lost the comments around its tables of edits');
  const selections = Object.entries(SELECTORS).map(
    ([name, selector]) => `| \`${name}${'takesName' in selector ? '=NAME' : ''}\` | ${selector.about} |\n`,
  );
  const changes = Object.entries(CHANGES).map(
    ([name, { about }]) => `| \`${changeNotation(name as ChangeName).replaceAll('|', '\\|')}\` | ${about} |\n`,
  );
  const tables = `| Selection | Holds |\n|---|---|\n${selections.join('')}\n| Change | Does |\n|---|---|\n${changes.join('')}`;
  return page.replace(TABLES, (_, start, end) => `${start}\n${tables}\n${end}`);
}
