import { type CliCommand, COMMANDS } from '../src/cli/commands.ts';
import { SHARED_FLAGS } from '../src/cli/help.ts';
import { PRINT_OPTIONS } from '../src/cli/output.ts';
import { flagName, type Option, type OptionTable } from '../src/core/options.ts';

const TABLES = /(<!-- flags: [^\n]*-->\n)[\s\S]*?(<!-- end of flags -->)/;

const visible = (table: OptionTable): Option[] => Object.values(table).filter(({ flag, help }) => flag && help);
const namesOf = (rows: readonly Option[]): string => rows.map((row) => `\`${flagName(row)}\``).join(', ');

function tableOf(rows: readonly Option[]): string {
  const lines = rows.map(({ flag, help }) =>
    [`\`${flag}\``, String(help).replace(/--[a-z-]+/g, '`$&`')].map((cell) => cell.replaceAll('|', '\\|')).join(' | '),
  );
  return `| Flag | Meaning |\n|---|---|\n${lines.map((line) => `| ${line} |\n`).join('')}`;
}

/** A table of the command's own flags, and links to those that it shares. */
function flagsOf({ options }: CliCommand): string {
  const all = visible({ ...options, ...PRINT_OPTIONS });
  const own = all.filter((row) => !Object.values(SHARED_FLAGS).some((table) => Object.values(table).includes(row)));
  const links = Object.entries(SHARED_FLAGS).flatMap(([heading, table]) => {
    const taken = visible(table).filter((row) => all.includes(row));
    // A shared flag that the command words for itself stands in its own table.
    const others = visible(table).filter((row) => !all.map(flagName).includes(flagName(row)));
    if (taken.length === 0) return [];
    const part = taken.length <= others.length ? ` (only ${namesOf(taken)})` : ` (without ${namesOf(others)})`;
    const words = heading.toLowerCase();
    return [`[${words}](flags.md#${words.replaceAll(' ', '-')})${others.length > 0 ? part : ''}`];
  });
  return `${own.length > 0 ? `${tableOf(own)}\n` : ''}It takes these shared flags: ${links.join('; ')}.\n`;
}

function withTables(tables: string): (page: string) => string {
  return (page) => {
    if (!TABLES.test(page)) throw new Error('the page has lost the comments around its flags');
    return page.replace(TABLES, (_, start, end) => `${start}\n${tables}\n${end}`);
  };
}

const shared = Object.entries(SHARED_FLAGS).map(([heading, table]) => `## ${heading}\n\n${tableOf(visible(table))}`);

/** For each page of `docs/reference/` that lists flags, what makes that list anew in the page's text. */
export const FLAG_PAGES: Readonly<Record<string, (page: string) => string>> = {
  'flags.md': withTables(shared.join('\n')),
  ...Object.fromEntries(
    Object.entries(COMMANDS).map(([name, command]) => [`${name}.md`, withTables(flagsOf(command))]),
  ),
};
