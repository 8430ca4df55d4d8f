interface TexelRead {
  /** After the bump offset, if there is one. */
  readonly uv: readonly number[];
  /** 0 is the largest; a fraction mixes two levels. */
  readonly mipLevel: number;
  /** R, G, B, A after filtering. In a bump map they are signed. */
  readonly texel: readonly number[];
}

/** One triangle at one pixel. Colours are bytes. */
export interface Fragment {
  /** The index in `frame.draws`. */
  readonly draw: number;
  /** Counted within the draw. */
  readonly triangle: number;
  /** Interpolated from the vertices: R, G, B, opacity. */
  readonly diffuse: readonly number[];
  readonly specular: readonly number[];
  /** How much of the colour the fog leaves: 255 is no fog. */
  readonly fogKeeps: number;
  readonly stages: readonly TexelRead[];
  /** R, G, B, A as they reach the alpha test and the blend. */
  readonly source: readonly number[];
  readonly depth: number;
  readonly depthBefore: number;
  readonly passedAlphaTest: boolean;
  readonly passedDepthTest: boolean;
  readonly before: readonly number[];
  readonly after: readonly number[];
  /** Whether the pixel belongs to this draw from here on. */
  readonly tookOwnership: boolean;
}

/** The size of `Step` in `shaders/exact/trace.wgsl`: eleven rows of four words. */
export const STEP_BYTES = 11 * 16;

/** Reads the log that the shader wrote. It ends at the first step that is not marked as used. */
export function readFragments(log: ArrayBuffer): Fragment[] {
  const fragments: Fragment[] = [];
  for (let at = 0; at < log.byteLength; at += STEP_BYTES) {
    const words = (row: number): number[] => [...new Int32Array(log, at + 16 * row, 4)];
    const floats = (row: number): number[] => [...new Float32Array(log, at + 16 * row, 4)];
    const [isUsed, draw, triangle, stageCount] = words(0);
    if (!isUsed) break;
    const [passedAlphaTest, passedDepthTest, tookOwnership] = words(1).map(Boolean);
    const [depth, depthBefore, ...mipLevels] = floats(2);
    fragments.push({
      draw,
      triangle,
      diffuse: words(3),
      specular: words(4).slice(0, 3),
      fogKeeps: words(4)[3],
      stages: mipLevels.slice(0, stageCount).map((mipLevel, stage) => ({
        uv: floats(5).slice(2 * stage, 2 * stage + 2),
        mipLevel,
        texel: words(6 + stage),
      })),
      source: words(8),
      depth,
      depthBefore,
      passedAlphaTest,
      passedDepthTest,
      before: words(9).slice(0, 3),
      after: words(10).slice(0, 3),
      tookOwnership,
    });
  }
  return fragments;
}
