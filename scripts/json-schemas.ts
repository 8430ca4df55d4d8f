import { z } from 'zod';
import { captureSchema } from '../src/game/camera/capture-schema.ts';
import { flightScriptSchema } from '../src/game/camera/flight-script.ts';
import { dumpSchema } from '../src/game/dump/schema.ts';
import { resultsSchema } from '../src/report/results-schema.ts';
import { drawListJsonSchema } from '../src/source/draw-list/schema.ts';
import { suiteJsonSchema } from '../src/source/suite.ts';

const SOURCES = {
  capture: captureSchema,
  draws: drawListJsonSchema(),
  dump: dumpSchema,
  flight: flightScriptSchema,
  results: resultsSchema,
  suite: suiteJsonSchema(),
};

/** The text of each file in `schemas/`, by name. */
export function jsonSchemas(): [name: string, text: string][] {
  return Object.entries(SOURCES).map(([name, schema]) => [
    `${name}.schema.json`,
    `${JSON.stringify(z.toJSONSchema(schema, { io: 'input' }), null, 2)}\n`,
  ]);
}
