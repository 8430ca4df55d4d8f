import type { RefObject } from 'preact';
import { useErrorBoundary, useLayoutEffect, useState } from 'preact/hooks';
import { messageOf } from '../../core/errors.ts';
import type { Size } from '../../image/picture.ts';

/**
 * What `load` gives, or a notice: that it is loading, or why it could not be loaded or shown. The last value stands
 * while the next one loads, unless the `subject` is another.
 */
export function useLoaded<Value extends object>(
  load: () => Promise<Value | string>,
  subject: unknown,
  ...inputs: unknown[]
): Value | string {
  const [last, setLast] = useState<{ subject: unknown; value: Value | string }>();
  useErrorBoundary((error) => setLast({ subject, value: failureText(error) }));
  useLayoutEffect(() => {
    let isWanted = true;
    void load()
      .catch(failureText)
      .then((value) => isWanted && setLast({ subject, value }));
    return () => {
      isWanted = false;
    };
  }, [subject, ...inputs]);
  return last && last.subject === subject ? last.value : 'Loading…';
}

/** A browser that runs out of memory throws a `RangeError`. */
function failureText(error: unknown): string {
  if (!(error instanceof RangeError)) return messageOf(error);
  return `The pictures are too large to be shown in this browser: ${error.message}.`;
}

export function useSize(ref: RefObject<HTMLElement | null>): Size {
  const [size, setSize] = useState<Size>({ width: 0, height: 0 });
  useLayoutEffect(
    () => new ResizeObserver(([entry]) => setSize(entry.contentRect)).observe(ref.current as Element),
    [],
  );
  return size;
}
