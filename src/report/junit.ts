import junit, { type Builder } from 'junit-report-builder';
import type { Results } from './results.ts';
import { caseLines, printable } from './text.ts';

/** One test a case. It has no times, so equal results give equal files. */
export function junitReport(results: Results): string {
  // The package's types describe an ES module, but its code is CommonJS and exports the builder itself.
  const builder = (junit as unknown as Builder).newBuilder();
  const suiteName = `fparkan-render ${results.job}`;
  const suite = builder.testSuite().name(suiteName);
  for (const result of results.cases) {
    const test = suite.testCase().className(suiteName).name(printable(result.name));
    const lines = caseLines(results, result).map(printable);
    if (result.status === 'error') test.error(lines[0], result.status, lines.join('\n'));
    else if (result.exitCode !== 0) test.failure(lines[0], result.status).stacktrace(lines.join('\n'));
    else if (lines.length > 0) test.standardOutput(lines.join('\n'));
  }
  return `${builder.build()}\n`;
}
