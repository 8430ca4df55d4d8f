import { join } from 'node:path';
import type { Coverage } from '../core/coverage.ts';
import { writeOutput } from '../core/files.ts';
import { formatRecord } from '../core/json.ts';
import { type DescribedFrame, dumpOf } from '../frame/dump.ts';
import { encodePngAsync } from '../image/png.ts';
import { ENDINGS, type OutputKind } from './file-names.ts';
import type { DrawOptions } from './options.ts';
import { refuseToOverwrite } from './outputs.ts';
import type { Studio } from './studio.ts';

export interface DeliveryOptions extends DrawOptions {
  /** `out` by default. */
  readonly out?: string;
  /** False writes the dump alone, and needs no GPU. */
  readonly image?: boolean;
  /** Also write the dump and all that it names as one zip. */
  readonly bundle?: boolean;
}

interface Delivery extends DeliveryOptions {
  readonly out: string;
  readonly name: string;
  /** Never overwritten. */
  readonly inputs: readonly string[];
  /** Written beside the frame. */
  readonly records?: { readonly sample?: object; readonly capture?: object };
  /** Where to write the raw RGBA pixels. */
  readonly readbacks?: readonly string[];
}

export interface FrameReport {
  readonly index: number;
  readonly sceneMs: number;
  readonly width: number;
  readonly height: number;
  readonly drawCount: number;
  /** Null when nothing was drawn. */
  readonly adapter: string | null;
  readonly files: { readonly [Kind in OutputKind]?: string } & { readonly dump: string };
  readonly coverage: Coverage;
}

/** `written` settles later, so that the next frame can be drawn while this one is encoded. */
export async function deliver(
  described: DescribedFrame,
  delivery: Delivery,
  studio: Studio,
): Promise<{ written: Promise<FrameReport> }> {
  const { out, name, inputs, image = true, bundle, records, readbacks = [] } = delivery;
  const { frame, facts } = described;
  const drawing = image ? await studio.draw(described, delivery) : null;
  const dump = drawing?.dump ?? dumpOf(described, null);

  const write = async (): Promise<FrameReport> => {
    const png = drawing && encodePngAsync(drawing.rendered.picture);
    const contents = {
      dump: formatRecord(dump),
      sample: records?.sample && formatRecord(records.sample),
      capture: records?.capture && formatRecord(records.capture),
      bundle: bundle && (await import('../frame/bundle.ts')).writeBundle(frame, dump),
      png: await png,
    };
    const pathOf = (kind: OutputKind): string => join(out, name + ENDINGS[kind]);
    const outputs = (Object.keys(ENDINGS) as OutputKind[]).flatMap((kind) => {
      const content = contents[kind];
      return content ? [{ kind, path: pathOf(kind), content }] : [];
    });
    refuseToOverwrite(inputs, [...outputs.map(({ path }) => path), ...readbacks]);
    for (const { path, content } of outputs) writeOutput(path, content);
    if (drawing) for (const path of readbacks) writeOutput(path, drawing.rendered.picture.pixels);
    return {
      index: facts.clocks?.frame ?? 0,
      sceneMs: facts.clocks?.sceneMs ?? 0,
      width: frame.width,
      height: frame.height,
      drawCount: frame.draws.length,
      adapter: drawing?.adapter ?? null,
      files: { ...Object.fromEntries(outputs.map(({ kind, path }) => [kind, path])), dump: pathOf('dump') },
      coverage: facts.coverage,
    };
  };
  const written = write();
  // Whoever awaits it later still gets the error.
  written.catch(() => {});
  return { written };
}
