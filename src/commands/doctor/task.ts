import { withRenderer } from '../../gpu/drawing.ts';
import { checkTestFrame } from '../../gpu/test-frame.ts';

/** Throws unless both rasterisers draw the test frame rightly on this adapter. */
export function testAdapterTask(adapter: string): Promise<void> {
  return withRenderer(adapter, checkTestFrame);
}
