import { adapterNames } from '../../gpu/adapters.ts';

/** A task because drivers print while they are probed, and a broken one can crash the process. */
export default function listTask(): Promise<string[]> {
  return adapterNames();
}
