/** Mistakes that the writer of an engine makes. They are written on the frame by hand, and share nothing with `--edit`. */
import type { Draw, Frame } from '../../src/frame/frame.ts';
import type { Pipeline } from '../../src/frame/pipeline.ts';
import type { Dice } from './dice.ts';

export interface Bug {
  readonly about: string;
  /** The change of `--edit` that names it. */
  readonly change: string;
  apply(frame: Frame): Frame;
}

type Scope = readonly [name: string, holds: (draw: Draw) => boolean];

const EVERYTHING: Scope = ['everything', () => true];
const MODELS: Scope = ['models', ({ label }) => label.object.includes('#')];
const TERRAIN: Scope = ['terrain', ({ label }) => label.object === 'terrain'];

/** @param seen the draw of each pixel, so that what is large is chosen more often */
export function bugOf(dice: Dice, { draws }: Frame, seen: readonly Draw[]): Bug {
  const models = seen.filter(MODELS[1]);
  const { label } = dice.pick(models.length > 0 ? models : seen);
  const material: Scope = [`material ${label.material}`, (draw) => draw.label.material === label.material];
  const object: Scope = [label.object, (draw) => draw.label.object === label.object];
  const passName = dice.pick([...new Set(draws.map((draw) => draw.pass))].filter((name) => name !== 'opaque'));
  const pass: Scope = [`pass ${passName}`, (draw) => draw.pass === passName];

  const bug = (change: string, how: string, scopes: readonly Scope[], spoil: (draw: Draw) => Draw | []): Bug => {
    const [name, holds] = dice.pick(scopes);
    const apply = (frame: Frame): Frame => ({
      ...frame,
      draws: frame.draws.flatMap((draw) => (holds(draw) ? spoil(draw) : draw)),
    });
    return { about: `${name}: ${how}`, change, apply };
  };
  const state = (changed: Partial<Pipeline>) => (draw: Draw) => ({
    ...draw,
    pipeline: { ...draw.pipeline, ...changed },
  });
  const gain = dice.pick([dice.range(0.5, 0.85), dice.range(0.5, 0.85), dice.range(1.2, 1.5)]);
  const filter = dice.pick(['point', 'no-mip'] as const);
  const blend = dice.pick(['opaque', 'add', 'alpha'] as const);
  const { texture } = dice.pick(draws.filter((draw) => MODELS[1](draw) && draw.stages.length > 0))?.stages[0] ?? {};
  return dice.pick([
    bug('fog', 'no fog', [EVERYTHING, MODELS, TERRAIN], state({ fog: false })),
    bug('omit', 'not drawn', [pass, pass, material], () => []),
    bug('gain', `lit by ${gain}`, [MODELS, TERRAIN, material, object], (draw) => ({
      ...draw,
      colors: draw.colors.map((level, at) => (at % 8 < 3 ? Math.min(255, Math.round(gain * level)) : level)),
    })),
    bug('specular', 'no specular', [EVERYTHING, MODELS], state({ specular: false })),
    bug('blend', `blend ${blend}`, [pass, material], state({ blend })),
    bug('alpha-test', 'no alpha test', [EVERYTHING, MODELS], state({ alphaTest: null })),
    bug('cull', 'wound the other way', [MODELS, material], state({ cull: 'clockwise' })),
    bug('depth', 'no depth test', [MODELS, pass], state({ depth: null })),
    bug('filter', `filter ${filter}`, [EVERYTHING, MODELS, TERRAIN], (draw) => ({
      ...draw,
      stages: draw.stages.map((stage) =>
        stage.texture === 'offscreen' || stage.bumpMatrix ? stage : { ...stage, filter },
      ),
    })),
    bug('texture', `texture ${typeof texture === 'object' && texture.name}`, [material], (draw) => ({
      ...draw,
      stages: draw.stages.map((stage, at) => (at === 0 && texture ? { ...stage, texture } : stage)),
    })),
    bug('flip', 'v runs upwards', [MODELS, material], (draw) => ({
      ...draw,
      uvs: draw.uvs.map((value, at) => (at % 4 === 1 ? 1 - value : value)),
    })),
    bug('second-stage', 'one texture stage', [EVERYTHING, TERRAIN], (draw) =>
      draw.stages.length < 2 || draw.stages[0].bumpMatrix
        ? draw
        : { ...draw, stages: draw.stages.slice(0, 1), combiner: 'modulate-rgb' },
    ),
  ]);
}
