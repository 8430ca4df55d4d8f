import { escapeMarkup, printable } from '../core/wording.ts';
import type { CaseResult, Results } from './results-schema.ts';
import { caseLines } from './text.ts';

/** One test a case. It has no times, so equal results give equal files. */
export function junitReport(results: Results): string {
  const { cases, counts } = results;
  const name = `fparkan-render ${results.job}`;
  const failures = cases.filter(({ status, exitCode }) => status !== 'error' && exitCode !== 0).length;
  const totals = `tests="${cases.length}" failures="${failures}" errors="${counts.error}" skipped="0"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite name="${name}" ${totals}>`,
    ...cases.map(
      (result) => `    <testcase classname="${name}" name="${xmlText(result.name)}"${bodyOf(results, result)}`,
    ),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}

function bodyOf(results: Results, result: CaseResult): string {
  const lines = caseLines(results, result).map(xmlText);
  if (result.exitCode === 0)
    return lines.length > 0 ? `><system-out>${lines.join('\n')}</system-out></testcase>` : '/>';
  const tag = result.status === 'error' ? 'error' : 'failure';
  return `><${tag} message="${lines.at(0) ?? ''}" type="${result.status}">${lines.join('\n')}</${tag}></testcase>`;
}

function xmlText(text: string): string {
  return escapeMarkup(printable(text));
}
