// Prints one hash for each adapter, over every capture of the built-in game. All should be equal, on any machine.
import { ExitCode } from '../src/core/errors.ts';
import { adapterHashes } from './capture-hashes.ts';

const results = await adapterHashes();
for (const { hash, adapter } of results) console.log(`${hash}  ${adapter}`);

const differing = Object.keys(results[0].targets).filter(
  (capture) => new Set(results.map(({ targets }) => JSON.stringify(targets[capture]))).size > 1,
);
if (differing.length > 0) {
  console.error(`the adapters differ on ${differing.join(', ')}`);
  process.exitCode = ExitCode.Differences;
}
