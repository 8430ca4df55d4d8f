// Preloaded into the command and its workers, which are killed when done and so cannot report at exit.
import { appendFileSync } from 'node:fs';

setInterval(() => {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  const cpuMs = (userCPUTime + systemCPUTime) / 1000;
  const sample = {
    pid: process.pid,
    isWorker: 'send' in process,
    now: process.memoryUsage.rss(),
    peak: 1024 * maxRSS,
    cpuMs,
  };
  appendFileSync(process.env.USAGE_LOG, `${JSON.stringify(sample)}\n`);
}, 50).unref();
