/**
 * How fast a recording is read, beside unpacking it alone, and how long two large frames take to pair.
 * `npm run bench:trace -- reading` or `-- pairing` measures only that. Reading needs 4 GB in the temporary folder.
 */

import { execFileSync, spawnSync } from 'node:child_process';
import { createReadStream, createWriteStream, mkdtempSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { constants, createBrotliCompress, createGzip } from 'node:zlib';
import { readHead } from '../../src/core/files.ts';
import { pairFrames } from '../../src/frame/diff/by-geometry/pair-frames.ts';
import { NO_FACTS } from '../../src/frame/dump.ts';
import type { Frame } from '../../src/frame/frame.ts';
import { readRecordedFrame } from '../../src/trace/recording.ts';
import { unpack } from '../../src/trace/stream/containers.ts';
import type { StreamProgress } from '../../src/trace/stream/read-calls.ts';
import { containerOf } from '../../src/trace/stream/signatures.ts';
import { surveyRecording } from '../../src/trace/survey/survey.ts';
import { projectedOnCpu } from '../../tests/generators/frame-recording.ts';
import { largeFrame, writeRecording } from './workload.ts';

type OnProgress = (progress: Pick<StreamProgress, 'unpackedBytes'>) => void;

const READERS: Record<string, (path: string, onProgress: OnProgress) => Promise<unknown>> = {
  async unpack(path, onProgress) {
    const file = await open(path);
    let unpackedBytes = 0;
    for await (const { bytes } of unpack(file, containerOf(readHead(path)))) unpackedBytes += bytes.length;
    onProgress({ unpackedBytes });
    await file.close();
  },
  frame: (path, onProgress) => readRecordedFrame(path, { onProgress }),
  survey: (path, onProgress) => surveyRecording(path, { onProgress }),
};

/** Gives the seconds that passed, and those of the processor, which other programs disturb less. */
async function timed(work: () => unknown): Promise<[wall: number, processor: number]> {
  const [start, usage] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(usage);
  return [(performance.now() - start) / 1e3, (user + system) / 1e6];
}

/** Runs in a process of its own, so that the peak of memory is this reader's. */
async function measureReader(reader: string, path: string): Promise<void> {
  let megabytes = 0;
  const seconds = await timed(() =>
    READERS[reader](path, ({ unpackedBytes }) => {
      megabytes = unpackedBytes / 1e6;
    }),
  );
  const speeds = seconds.map((time) => (megabytes / time).toFixed(0));
  const peak = (process.resourceUsage().maxRSS * 1024) / 1e6;
  console.log(`${megabytes.toFixed(0)} | ${speeds.join(' | ')} | ${peak.toFixed(0)}`);
}

function printReaders(recording: string, path: string, readers: readonly string[] = ['unpack', 'frame']): void {
  for (const reader of readers) {
    const row = execFileSync(process.execPath, [...process.execArgv, process.argv[1], reader, path], {
      encoding: 'utf8',
    });
    console.log(`| ${recording} | ${reader} | ${row.trim()} |`);
  }
  rmSync(path);
}

async function benchReading(folder: string): Promise<void> {
  const [stream, packed] = [join(folder, 'stream'), join(folder, 'game.trace')];
  console.log('| Recording | Work | MB unpacked | MB/s | MB a processor second | Peak MB |\n|---|---|---|---|---|---|');
  writeRecording(packed, 'buffer', 2, true);
  printReaders('as the game draws, snappy', packed, Object.keys(READERS));
  writeRecording(packed, 'memory', 300, true);
  printReaders('small calls only, snappy', packed, Object.keys(READERS));

  // The others are what `apitrace repack` makes. They are slow to write, so they get one frame.
  writeRecording(stream, 'buffer', 1, false);
  const packers = {
    gzip: createGzip({ level: 1 }),
    brotli: createBrotliCompress({ params: { [constants.BROTLI_PARAM_QUALITY]: 2 } }),
  };
  for (const [container, packer] of Object.entries(packers)) {
    await pipeline(createReadStream(stream), packer, createWriteStream(packed));
    printReaders(`as the game draws, ${container}`, packed);
  }
  if (spawnSync('zstd', ['-q', stream, '-o', packed]).status === 0) printReaders('as the game draws, zstd', packed);
  else console.log('zstd is not measured: Node cannot write it, and the program zstd is not installed');
}

const COUNTERPARTS: Record<string, (drawCount: number) => Frame> = {
  'the same, in reverse order': (count) => ({ ...largeFrame(count), draws: largeFrame(count).draws.toReversed() }),
  'projected and clipped': (count) => projectedOnCpu(largeFrame(count)),
  'every object moved': (count) => largeFrame(count, { lift: 1 }),
  'every object coarser': (count) => largeFrame(count, { cells: 5 }),
};

/** A frame of a quarter of the size is the baseline: the time should grow no faster than the frame. */
async function benchPairing(): Promise<void> {
  console.log(
    '\n| Paired with | Seconds for 1,110 draws | For 4,440 (320,000 triangles) | Differences |\n|---|---|---|---|',
  );
  for (const [name, make] of Object.entries(COUNTERPARTS)) {
    const cells: string[] = [];
    let count = 0;
    for (const drawCount of [1110, 4440]) {
      const [ours, theirs] = [largeFrame(drawCount), make(drawCount)].map((frame) => ({ frame, facts: NO_FACTS }));
      const [, seconds] = await timed(() => {
        count = pairFrames(ours, theirs).drawDifferences.length;
      });
      cells.push(seconds.toFixed(1));
    }
    console.log(`| ${name} | ${cells.join(' | ')} | ${count} |`);
  }
}

const [first, path] = process.argv.slice(2);
if (path) await measureReader(first, path);
else {
  const folder = mkdtempSync(join(tmpdir(), 'fparkan-bench-'));
  try {
    if (first !== 'pairing') await benchReading(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
  if (first !== 'reading') await benchPairing();
}
