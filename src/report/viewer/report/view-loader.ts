import { messageOf } from '../../../core/errors.ts';
import { type Picture, wordsOf } from '../../../image/picture.ts';
import type { ViewData } from '../../view.ts';

const REWRITTEN = 'Reload the page: the report may have been written again since it was opened.';
const MOVED = ' If that does not help, its views folder is not beside it.';

export type LoadedView = Awaited<ReturnType<typeof loadView>>;

/** Once a view has loaded, the folder is known to be in its place. */
let hasLoaded = false;

/** A case's pictures. One that cannot be read is left out, with the reason in `faults`, and does not hide the others. */
export async function loadView(path: string) {
  const data = await runScript(path);
  hasLoaded = true;
  const faults: Record<string, string> = {};
  const [expected, actual, render, mask, owners] = await Promise.all(
    (['expected', 'actual', 'render', 'mask', 'owners'] as const).map((name) =>
      decode(data[name]).catch((error): undefined => {
        faults[name] = messageOf(error);
      }),
    ),
  );
  return { ...data, expected, actual, render, faults, mask: numbersOf(mask), owners: numbersOf(owners) };
}

/** The number that each pixel of a mask or of the owners stands for. The background's is no draw's. */
export function numbersOf(picture: Picture | undefined): Int32Array | undefined {
  return picture && wordsOf(picture).map((word) => word & 0xffffff);
}

function runScript(src: string): Promise<ViewData> {
  // The script calls this.
  const receiveView = (detail: ViewData) => document.currentScript?.dispatchEvent(new CustomEvent('view', { detail }));
  Object.assign(globalThis, { receiveView });
  const script = document.head.appendChild(Object.assign(document.createElement('script'), { src }));
  return new Promise<ViewData>((resolve, reject) => {
    script.addEventListener('view', (event) => resolve((event as CustomEvent<ViewData>).detail));
    // After a view has arrived, these do nothing.
    script.onerror = () => reject(new Error(`Cannot load ${src}. ${REWRITTEN}${hasLoaded ? '' : MOVED}`));
    script.onload = () => reject(new Error(`${src} is damaged, or too large for this browser.`));
  }).finally(() => script.remove());
}

export async function decode(png: string | undefined): Promise<Picture | undefined> {
  if (png === undefined) return undefined;
  const bitmap = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  context?.drawImage(bitmap, 0, 0);
  bitmap.close();
  const pixels = context?.getImageData(0, 0, width, height).data;
  // Every picture of a view is opaque, and a canvas that is too large stays clear.
  if (!pixels?.[3]) throw new Error(`${width}×${height} pixels are too many for this browser`);
  return { width, height, pixels: new Uint8Array(pixels.buffer) };
}
