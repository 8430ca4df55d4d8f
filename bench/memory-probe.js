// Preloaded into the command and its workers, which are killed when done and so cannot report at exit.
import { appendFileSync } from 'node:fs';

setInterval(() => {
  const sample = { pid: process.pid, now: process.memoryUsage.rss(), peak: 1024 * process.resourceUsage().maxRSS };
  appendFileSync(process.env.MEMORY_LOG, `${JSON.stringify(sample)}\n`);
}, 50).unref();
