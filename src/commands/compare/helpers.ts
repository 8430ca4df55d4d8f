/** The helpers of a search: more workers, which the case's own worker starts, and which only draw its trials. */
import { type TrialRequest, type TrialResult, Trials, trialKeyOf } from '../../comparison/trials.ts';
import { WORKER_SCRIPT } from '../../core/package-root.ts';
import { Prefetcher } from '../../core/prefetcher.ts';
import type { Capture } from '../../game/camera/capture.ts';
import { prepareToDraw } from '../../gpu/drawing.ts';
import { type Input, sceneInput } from '../../source/input.ts';
import type { CaseOptions } from '../../source/options.ts';
import { Pool } from '../../worker/pool.ts';

interface TrialJob extends TrialRequest {
  readonly path: string | undefined;
  readonly capture: Capture;
}

/** A helper serves one scene, and keeps its last trials as the search's own worker does. */
let served: { readonly key: string; readonly trials: Trials } | undefined;

export async function trialTask({ path, capture, ...request }: TrialJob): Promise<TrialResult> {
  const key = JSON.stringify([path, capture]);
  if (served?.key !== key) {
    await prepareToDraw(request.options);
    served = { key, trials: new Trials(await sceneInput(path, capture)) };
  }
  const { picture, buffers } = await served.trials.draw(request);
  return request.detail === 'buffers' ? { picture, buffers } : { picture };
}

/** The table of tasks imports this file, so this pool is typed by the one row that it uses. */
const pool = new Pool<{ trial: () => Promise<typeof trialTask> }>(WORKER_SCRIPT);

/** Runs `work` with `helperCount` helpers, which load the mission and open the device while it begins. */
export async function withTrials<Result>(
  scene: Input,
  { options, helperCount = 0 }: { readonly options: CaseOptions; readonly helperCount?: number },
  work: (trials: Trials) => Promise<Result>,
): Promise<Result> {
  const { path, capture } = scene;
  if (!capture || helperCount === 0) return work(new Trials(scene));
  const connections = Array.from({ length: helperCount }, () => pool.connect());
  const executors = connections.map(async (connection) => {
    const execute = async (request: TrialRequest): Promise<TrialResult> => {
      const { picture, buffers } = await connection.run('trial', { path, capture, ...request });
      // Bytes arrive at any offset within the message, and a picture is read as aligned words.
      const pixels = picture.pixels.byteOffset % 4 === 0 ? picture.pixels : picture.pixels.slice();
      return { picture: { ...picture, pixels }, buffers };
    };
    // The case's own frame warms the helper up, and spares it drawing those that equal it.
    await execute({ options, detail: 'picture' });
    return execute;
  });
  try {
    return await work(new Trials(scene, new Prefetcher(executors, trialKeyOf)));
  } finally {
    for (const connection of connections) connection.abort();
  }
}
