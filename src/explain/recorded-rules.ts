/** Reads the values of rules from a recorded frame: from its state, or from how it pairs with frames of ours. */
import { sumOf } from '../core/collections.ts';
import { countText, percentText } from '../core/wording.ts';
import type { FramePairing } from '../frame/diff/by-geometry/pair-frames.ts';
import type { DescribedFrame } from '../frame/dump.ts';
import type { Draw } from '../frame/frame.ts';
import { inexactDrawsOf, isWorldExact, recordedFactsOf } from '../frame/recorded.ts';
import { filterModes } from '../frame/texture.ts';
import { skippedLevels } from '../game/draw/textures.ts';
import { reflectionSide } from '../game/draw/water.ts';
import { RULES, type RuleName, type Rules, ruleOf } from '../game/rules.ts';
import { sizeText } from '../image/picture.ts';
import { bumpMapOf, filterUsesOf } from '../trace/frames/observations.ts';

/** The value of a rule that a recording shows. */
export interface RuleValue {
  readonly rule: string;
  readonly value: string;
  /** What shows it. */
  readonly text: string;
  /** Whether our frame was drawn with it. */
  readonly isUsed: boolean;
  /** The arguments that apply it. */
  readonly remedy: readonly string[];
}

/** Pairs the recording with our frame under these rules. It is asked again for what it has already given. */
export type PairUnder = (rules: Partial<Rules>) => Promise<FramePairing>;

/** The values that agree with the recording. */
interface Sign {
  readonly values: readonly string[];
  readonly text: string;
}

/** A setting applies to all of the world, so a filter that fewer triangles have is a material's own. */
const MAJORITY = 0.5;

type Signs = { readonly [Name in RuleName]?: Sign | null };

/**
 * A rule is left out where the recording agrees with none of its values, or with ours among others. Nothing is
 * concluded from a draw that could not be read whole, nor from what may be missing only because it could not.
 */
export async function ruleValuesOf(
  recorded: DescribedFrame,
  used: Readonly<Record<string, string>>,
  pairUnder: PairUnder,
): Promise<RuleValue[]> {
  const hasAllTriangles = !recordedFactsOf(recorded)?.lacksTriangles;
  const ofState = signsInState(recorded);
  const signs: Signs = {
    ...ofState,
    // Any draw that could not be read may be the one that has the waves.
    water: ofState.water ?? (isWorldExact(recorded) ? await waterSign(pairUnder) : null),
    'mip-skip': mipSkipSign(await pairUnder({ 'mip-skip': 'none' })),
    'fog-by-blend': await fogSign(pairUnder),
    'model-lod': hasAllTriangles ? await detailSign(pairUnder) : null,
  };
  return (Object.entries(signs) as [RuleName, Sign | null][]).flatMap(([rule, sign]) => {
    const [value, ...others] = ruleOf(rule).values.filter((each) => sign?.values.includes(each));
    if (!sign || value === undefined || (others.length > 0 && sign.values.includes(used[rule]))) return [];
    const text = sign.text + (others.length > 0 ? `; ${others.join(' or ')} would do as well` : '');
    return { rule, value, text, isUsed: value === used[rule], remedy: ['--rule', `${rule}=${value}`] };
  });
}

function signsInState(recorded: DescribedFrame): Signs {
  const inexact = inexactDrawsOf(recorded);
  const frame = { ...recorded.frame, draws: recorded.frame.draws.filter((draw) => !inexact.has(draw)) };
  const { colorFormat } = frame;
  const { targetBits, depthBits } = recordedFactsOf(recorded) ?? {};
  const filters = filterUsesOf(frame);
  const bumpMap = bumpMapOf(frame);
  // An offscreen target that no waves ripple may be anything.
  const reflection = filters.bump.length > 0 ? frame.offscreen : null;
  const readShare = texturedCornersOf(frame.draws) / texturedCornersOf(recorded.frame.draws);
  const world = filters.world.find(({ share }) => share * readShare > MAJORITY);
  const [waterFilter, ...otherFilters] = new Set(
    [...filters.bump, ...filters.offscreen].map(({ filter }) => filterModes(filter).mag),
  );
  const isDithered = colorFormat === 'rgb565-dithered';
  const sign = (value: unknown, text: string): Sign => ({ values: [String(value)], text });
  return {
    'texture-filter':
      world &&
      sign(world.filter, `${percentText(world.share * readShare)} of the world's textured triangles have that filter`),
    water: reflection ? sign('bump', 'its water ripples a reflection') : null,
    'water-filter':
      filters.bump.length > 0 && otherFilters.length === 0
        ? sign(waterFilter, 'its waves and its reflection have that filter')
        : null,
    'wave-size': bumpMap && sign(bumpMap.width, `its map of waves is ${sizeText(bumpMap)}`),
    'reflection-limit': reflection && {
      // A small screen limits the reflection too.
      values: RULES['reflection-limit'].values.filter(
        (limit) => reflectionSide(frame, Number(limit)) === reflection.width,
      ),
      text: `its reflection is ${sizeText(reflection)} on a screen of ${sizeText(frame)}`,
    },
    'bit-depth': targetBits ? sign(targetBits > 16 ? 32 : 16, `its frame has ${targetBits} bits a pixel`) : null,
    dither:
      colorFormat === 'rgb888'
        ? null
        : sign(isDithered ? 'ordered' : 'off', `it turns dithering ${isDithered ? 'on' : 'off'}`),
    'depth-bits': depthBits ? sign(depthBits > 16 ? 24 : 16, `its depth has ${depthBits} bits`) : null,
  };
}

function texturedCornersOf(draws: readonly Draw[]): number {
  return sumOf(draws, ({ pass, stages, indices }) => (pass === 'scene' && stages.length > 0 ? indices.length : 0));
}

/** Without waves: the kind of water under which only the colours of its vertices may differ. */
async function waterSign(pairUnder: PairUnder): Promise<Sign | null> {
  const showsWater = ({ observations }: FramePairing): boolean =>
    observations.objects.some(({ object }) => object === 'water');
  if (!showsWater(await pairUnder({}))) return null;
  const values: string[] = [];
  for (const water of ['plain', 'mirror'] as const) {
    const pairing = await pairUnder({ water });
    const differs = pairing.drawDifferences.some(({ object, kind }) => object === 'water' && kind !== 'vertex-colour');
    if (showsWater(pairing) && !differs) values.push(water);
  }
  return { values, text: 'its water has no waves, and has the draws of that kind of water' };
}

/** Only where the frames differ in some state, since each value costs another pairing. */
async function fogSign(pairUnder: PairUnder): Promise<Sign | null> {
  const differencesUnder = async (rules: Partial<Rules>): Promise<number> =>
    (await pairUnder(rules)).drawDifferences.filter(({ kind }) => kind === 'state').length;
  if ((await differencesUnder({})) === 0) return null;
  const [all, fx] = [
    await differencesUnder({ 'fog-by-blend': 'all' }),
    await differencesUnder({ 'fog-by-blend': 'fx' }),
  ];
  return all === fx ? null : { values: [all < fx ? 'all' : 'fx'], text: 'its additive models have that fog colour' };
}

function mipSkipSign({ observations }: FramePairing): Sign | null {
  const { values } = RULES['mip-skip'];
  const votes = observations.textures.map((texture) =>
    values.filter((value) => skippedLevels(texture, value) === texture.skippedLevels),
  );
  return bestOf(values, votes, (count) => `that accounts for the size of ${countText(count, 'texture')}`);
}

/** An object that the recording lacks may have been destroyed, and so tells nothing. */
async function detailSign(pairUnder: PairUnder): Promise<Sign | null> {
  const { values } = RULES['model-lod'];
  const votes = new Map<string, string[]>();
  for (const value of values) {
    for (const { object, triangles } of (await pairUnder({ 'model-lod': value })).observations.objects) {
      if (triangles.theirs === triangles.ours) votes.set(object, [...(votes.get(object) ?? []), value]);
    }
  }
  return bestOf(
    values,
    [...votes.values()],
    (count) => `that accounts for the number of triangles in ${countText(count, 'object')}`,
  );
}

/** Each vote lists the values that one thing agrees with. The best must have most of those that tell values apart. */
function bestOf(
  values: readonly string[],
  votes: readonly (readonly string[])[],
  textOf: (count: number) => string,
): Sign | null {
  const telling = votes.filter(({ length }) => length < values.length);
  const counts = values.map((value) => telling.filter((vote) => vote.includes(value)).length);
  const most = Math.max(...counts);
  if (2 * most <= telling.length) return null;
  const text = textOf(most) + (most < telling.length ? `, of ${telling.length} that could tell` : '');
  return { values: values.filter((_, at) => counts[at] === most), text };
}
