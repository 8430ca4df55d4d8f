import { afterAll, beforeAll } from 'vitest';
import { Renderer } from '../../src/gpu/renderer.ts';

/** One device for the tests of a file. */
export function useRenderer(): () => Renderer {
  let renderer: Renderer;
  beforeAll(async () => {
    renderer = await Renderer.open({});
  });
  afterAll(() => renderer?.close());
  return () => renderer;
}
