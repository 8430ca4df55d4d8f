import { mostLevels } from '../../frame/texture.ts';
import type { PicturePlan } from '../plan.ts';
import type { TexmInput } from '../writers/texm.ts';

/** The colour being mixed for one texel. Colours are given as 0xRRGGBB. */
export class Ink {
  red = 0.5;
  green = 0.5;
  blue = 0.5;
  /** 0 to 1. */
  alpha = 0.5;

  set(colour: number): this {
    this.red = colour >> 16;
    this.green = (colour >> 8) & 255;
    this.blue = colour & 255;
    this.alpha = 1;
    return this;
  }

  mix(colour: number, share: number): this {
    this.red += ((colour >> 16) - this.red) * share;
    this.green += (((colour >> 8) & 255) - this.green) * share;
    this.blue += ((colour & 255) - this.blue) * share;
    return this;
  }

  shade(factor: number): this {
    this.red *= factor;
    this.green *= factor;
    this.blue *= factor;
    return this;
  }

  fade(alpha: number): this {
    this.alpha = alpha;
    return this;
  }
}

/** `u` and `v` are the texel's centre, from 0 to 1; `x` and `y` are its column and row. */
export type Shader = (ink: Ink, u: number, v: number, x: number, y: number) => unknown;

/** A square picture being painted. */
export class Canvas {
  readonly side: number;
  readonly rgba: Uint8ClampedArray;
  readonly #ink = new Ink();

  constructor(side: number) {
    this.side = side;
    this.rgba = new Uint8ClampedArray(4 * side * side);
  }

  /** Paints everything, or one page as if it were a picture of its own. */
  fill(shader: Shader, page = { x: 0, y: 0, width: this.side, height: this.side }): this {
    const { rgba, side } = this;
    const { width, height } = page;
    const ink = this.#ink;
    for (let y = 0; y < height; y++) {
      for (let x = 0, at = 4 * ((page.y + y) * side + page.x); x < width; x++, at += 4) {
        shader(ink, (x + 0.5) / width, (y + 0.5) / height, x, y);
        rgba[at] = ink.red;
        rgba[at + 1] = ink.green;
        rgba[at + 2] = ink.blue;
        rgba[at + 3] = 255 * ink.alpha;
      }
    }
    return this;
  }

  /** Lays a round spot with a soft edge over the picture, wrapping at its borders. Sizes are in texels. */
  dab(centreX: number, centreY: number, radius: number, ink: Ink, softness: number = 1): void {
    const { rgba, side } = this;
    for (let y = Math.floor(centreY - radius); y <= centreY + radius; y++) {
      for (let x = Math.floor(centreX - radius); x <= centreX + radius; x++) {
        const dx = x + 0.5 - centreX;
        const dy = y + 0.5 - centreY;
        const cover = ink.alpha * Math.min(1, (radius + 0.5 - Math.sqrt(dx * dx + dy * dy)) / softness);
        if (cover <= 0) continue;
        const at = 4 * ((y & (side - 1)) * side + (x & (side - 1)));
        rgba[at] += (ink.red - rgba[at]) * cover;
        rgba[at + 1] += (ink.green - rgba[at + 1]) * cover;
        rgba[at + 2] += (ink.blue - rgba[at + 2]) * cover;
        rgba[at + 3] += (255 - rgba[at + 3]) * cover;
      }
    }
  }
}

type Storage = Pick<TexmInput, 'format' | 'levelCount' | 'palette' | 'pages'>;

/** Like most shipped textures, it has levels down to 4×4 unless told otherwise. */
export function picture(name: string, side: number, storage: Storage, paint: (canvas: Canvas) => unknown): PicturePlan {
  const texm = (): TexmInput => {
    const canvas = new Canvas(side);
    paint(canvas);
    return { width: side, height: side, rgba: canvas.rgba, levelCount: mostLevels(side, side) - 2, ...storage };
  };
  return { name, texm };
}

/** An opaque picture from one shader. */
export function shaded(name: string, side: number, shader: Shader): PicturePlan {
  return picture(name, side, { format: 888 }, (canvas) => canvas.fill(shader));
}

/** Equal square pages, row by row, one for each shader. */
export function sheet(name: string, side: number, storage: Storage, shaders: readonly Shader[]): PicturePlan {
  const columns = Math.ceil(Math.sqrt(shaders.length));
  const size = Math.floor(side / columns);
  const pages = shaders.map((_, i) => ({
    x: size * (i % columns),
    y: size * Math.floor(i / columns),
    width: size,
    height: size,
  }));
  return picture(name, side, { ...storage, pages }, (canvas) => pages.map((page, i) => canvas.fill(shaders[i], page)));
}
