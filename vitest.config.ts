import { defineConfig } from 'vitest/config';

/** These are run on request, or replace a module, a driver or a part of Node. Each gets a process of its own. */
const ISOLATED = [
  'tests/**/*.{chromium,firefox,registry,slow}.test.ts',
  'tests/commands/check/histories.test.ts',
  'tests/{cli/terminal,core/write,demo/game,game/install,gpu/dawn,worker/pool}.test.ts',
];

/** Firefox is driven through a WebSocket, which Node 20 has only behind a flag. Projects ignore `--execArgv`. */
const execArgv = 'WebSocket' in globalThis ? [] : ['--experimental-websocket'];

export default defineConfig({
  test: {
    // Dawn loses results in worker threads.
    pool: 'forks',
    maxWorkers: '100%',
    setupFiles: ['tests/support/setup.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: 'isolated', include: ISOLATED, execArgv } },
      {
        extends: true,
        // The others share the loaded program, its compiled code and the built-in missions.
        test: {
          name: 'shared',
          include: ['tests/**/*.test.ts'],
          exclude: ISOLATED,
          isolate: false,
          setupFiles: ['tests/support/between-files.ts'],
        },
      },
    ],
  },
});
