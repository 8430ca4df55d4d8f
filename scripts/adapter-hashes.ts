// Prints one hash for each adapter, over every capture of the built-in game. All should be equal, on any machine.
// With --pin it also writes the first adapter's hashes to golden/, after a deliberate change of the picture.
import { ExitCode } from '../src/core/errors.ts';
import { formatRecord } from '../src/core/json.ts';
import { writeFile } from '../src/core/write.ts';
import { adapterHashes, PINNED_HASHES } from './capture-hashes.ts';

const results = await adapterHashes();
for (const { hash, adapter } of results) console.log(`${hash}  ${adapter}`);
if (process.argv.includes('--pin')) writeFile(PINNED_HASHES, formatRecord(results[0].targets));

const differing = Object.keys(results[0].targets).filter(
  (capture) => new Set(results.map(({ targets }) => JSON.stringify(targets[capture]))).size > 1,
);
if (differing.length > 0) {
  console.error(`the adapters differ on ${differing.join(', ')}`);
  process.exitCode = ExitCode.Differences;
}
