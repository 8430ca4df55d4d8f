import type { Point } from '../../image/picture.ts';
import type { ViewData } from '../view.ts';

declare global {
  /** Called by the script of a view. */
  var receiveView: (data: ViewData) => void;
}

/** A picture that can be both drawn and read. */
export interface Layer {
  readonly canvas: OffscreenCanvas;
  readonly image: ImageData;
}

export interface Pictures {
  readonly expected?: Layer;
  readonly actual?: Layer;
  readonly mask?: Layer;
  readonly owners?: Layer;
  readonly drawNames: readonly string[];
}

export async function loadPictures(path: string): Promise<Pictures> {
  const data = await runScript(path);
  const [expected, actual, mask, owners] = await Promise.all(
    [data.expected, data.actual, data.mask, data.owners].map((png) => (png ? decode(png) : undefined)),
  );
  return { expected, actual, mask, owners, drawNames: data.drawNames };
}

export function layerOf(image: ImageData): Layer {
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return { canvas, image };
}

/** R, G and B, or nothing outside the picture. */
export function colorAt(layer: Layer | undefined, { x, y }: Point): number[] | undefined {
  if (!layer || x < 0 || y < 0 || x >= layer.image.width || y >= layer.image.height) return undefined;
  const at = 4 * (y * layer.image.width + x);
  return [...layer.image.data.subarray(at, at + 3)];
}

function runScript(path: string): Promise<ViewData> {
  globalThis.receiveView = (detail) => document.currentScript?.dispatchEvent(new CustomEvent('view', { detail }));
  const script = document.createElement('script');
  return new Promise<ViewData>((resolve, reject) => {
    script.addEventListener('view', (event) => resolve((event as CustomEvent<ViewData>).detail));
    // After a view has arrived, this does nothing.
    for (const end of ['load', 'error']) {
      script.addEventListener(end, () =>
        reject(new Error(`Cannot load ${path}. Keep the views folder beside this page.`)),
      );
    }
    script.src = path;
    document.head.append(script);
  }).finally(() => script.remove());
}

async function decode(png: string): Promise<Layer> {
  const bitmap = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  const context = canvas.getContext('2d', { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return { canvas, image: context.getImageData(0, 0, canvas.width, canvas.height) };
}
