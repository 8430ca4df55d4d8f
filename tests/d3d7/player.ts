// Draws frames by real Direct3D 7 calls under Wine.
// It needs Debian's wine, wine64, xvfb, gcc-mingw-w64-x86-64-win32, libgl1, libglx-mesa0 and libgl1-mesa-dri.
import { spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../../src/core/package-root.ts';
import { writeFile } from '../../src/core/write.ts';
import type { Frame } from '../../src/frame/frame.ts';
import type { Picture } from '../../src/image/picture.ts';
import { callsOf } from './calls.ts';

export class Player {
  readonly #folder = mkdtempSync(join(tmpdir(), 'fparkan-d3d7-'));
  readonly #env = {
    ...process.env,
    WINEPREFIX: join(this.#folder, 'wine'),
    WINEDEBUG: '-all',
    WINEDLLOVERRIDES: 'mscoree,mshtml=',
    // Wine draws with llvmpipe, which otherwise takes one mip level for four pixels, and filters with 8-bit weights.
    LIBGL_ALWAYS_SOFTWARE: '1',
    GALLIVM_PERF: 'no_quad_lod,no_aos_sampling',
  };
  #isStarted = false;

  draw(frame: Frame): Picture {
    if (!this.#isStarted) this.#start();
    writeFile(join(this.#folder, 'calls'), callsOf(frame));
    rmSync(join(this.#folder, 'pixels'), { force: true });
    this.#run('wine', 'player.exe', 'calls', 'pixels');
    return { width: frame.width, height: frame.height, pixels: readFileSync(join(this.#folder, 'pixels')) };
  }

  close(): void {
    spawnSync('wineserver', ['--kill'], { env: this.#env, stdio: 'ignore' });
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 5 });
  }

  #start(): void {
    const source = packagePath('tests', 'd3d7', 'player.c');
    this.#run('x86_64-w64-mingw32-gcc', '-O1', '-Wall', '-o', 'player.exe', source, '-lddraw');
    // A server that is left to time out between frames can end just as the next one starts.
    mkdirSync(this.#env.WINEPREFIX);
    this.#run('wineserver', '--persistent');
    this.#run('wineboot', '--init');
    this.#isStarted = true;
  }

  /** Output goes to a file, because Wine's helper processes would keep a pipe open. */
  #run(command: string, ...args: string[]): void {
    const logPath = join(this.#folder, 'log');
    const log = openSync(logPath, 'w');
    const options = { cwd: this.#folder, env: this.#env };
    const { status, signal, error } = spawnSync(command, args, { ...options, stdio: ['ignore', log, log] });
    closeSync(log);
    if (status !== 0)
      throw new Error(`${command} failed (${status ?? signal}): ${error?.message ?? readFileSync(logPath, 'utf8')}`);
  }
}
