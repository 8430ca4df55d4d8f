import { checkTestFrame } from '../../gpu/test-frame.ts';
import { withRenderer } from '../draw.ts';

/** Throws unless both rasterisers draw the test frame rightly on this adapter. */
export function testAdapterTask(adapter: string): Promise<void> {
  return withRenderer(adapter, checkTestFrame);
}
