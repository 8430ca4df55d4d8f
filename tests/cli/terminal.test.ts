import { spawnSync } from 'node:child_process';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { withProgress } from '../../src/cli/output.ts';
import { BIN, INSTALL } from '../support/cli.ts';
import { project, tinyCapture } from '../support/in-process.ts';

// util-linux's `script` gives the program a real terminal.
describe.runIf(process.platform === 'linux')('on a terminal', () => {
  const { cwd } = project({ 'a.json': tinyCapture() });
  function linesOf(args) {
    const env = { ...process.env, NODE: process.execPath, BIN, FPARKAN_ROOT: INSTALL };
    const { stdout } = spawnSync('script', ['-qec', `"$NODE" "$BIN" ${args}`, '/dev/null'], {
      cwd,
      env,
      encoding: 'utf8',
    });
    return stdout.split('\r\n').filter((line) => line !== '' && !line.startsWith('warning: sounds.lib'));
  }

  test('the counters take one line, which says how to see them', () => {
    const listed = linesOf('a.json --no-image --coverage').filter((line) => line.startsWith('render_coverage '));
    expect(linesOf('render a.json --no-image -o there')).toEqual([
      `${listed.length} coverage counters for what is approximated or left out; --coverage lists them`,
      'wrote there/a.frame.json',
    ]);
  });

  test('--quiet prints nothing but warnings, however long a sequence takes', () => {
    expect(linesOf('a.json --no-image --frames 30 --quiet')).toEqual([]);
  });

  test('a misspelt command gets the nearest', () => expect(linesOf('chek').join()).toContain('Did you mean check?'));
});

describe('progress', () => {
  const { stderr } = process;
  const wasTerminal = stderr.isTTY;
  afterEach(() => {
    stderr.isTTY = wasTerminal;
    vi.restoreAllMocks();
  });

  /** What stands on the line in turn, as the items of ten end at these times. */
  async function shownAt(timesMs, isTTY = true) {
    let text = '';
    const now = vi.spyOn(performance, 'now').mockReturnValue(0);
    vi.spyOn(stderr, 'write').mockImplementation((part) => {
      text += part;
      return true;
    });
    stderr.isTTY = isTTY;
    await withProgress(async (onProgress) => {
      for (const [index, ms] of timesMs.entries()) {
        now.mockReturnValue(ms);
        onProgress(index + 1, 10);
      }
    });
    return text.replaceAll('\x1b[0K', '').split('\x1b[1G').slice(1);
  }

  test('leaves the start out of its estimate, and clears its line at the end', async () => {
    expect(await shownAt([5000, 6000, 6010])).toEqual(['1/10', '2/10, 8 s left', '']);
  });

  test('does not show in a short run, or in a pipe', async () => {
    expect([await shownAt([100, 200]), await shownAt([5000, 6000], false)]).toEqual([[], []]);
  });
});
