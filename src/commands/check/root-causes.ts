/** Traces the differences between a frame and its golden to the edits behind them, and says which of those are accepted. */

import { isDeepStrictEqual } from 'node:util';
import { diffByName } from '../../comparison/draws.ts';
import type { Reason } from '../../comparison/reasons.ts';
import type { RootCause } from '../../comparison/root-causes.ts';
import { groupBy } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { hashOf } from '../../core/hash.ts';
import { asWritten } from '../../core/json.ts';
import { remedyText } from '../../explain/findings.ts';
import { dumpOf } from '../../game/dump/dump.ts';
import type { Dump } from '../../game/dump/schema.ts';
import { RULE_NAMES, type RuleName, type Rules, recordedRules, resolveRules, ruleOf } from '../../game/rules.ts';
import type { Picture } from '../../image/picture.ts';
import type { Input, Still } from '../../source/input.ts';
import type { CaseOptions } from '../../source/options.ts';
import { type ChangedInput, causeOf, changedInputs, Tag, tagOf } from './changed-inputs.ts';
import { type Symptom, symptomsOf } from './symptoms.ts';

interface ChangedCase {
  readonly input: Input;
  readonly options: CaseOptions;
  readonly still: Still;
  /** Of `still`, as it was drawn. */
  readonly dump: Dump;
  readonly golden: { readonly dump: Dump; readonly picture: Picture | undefined };
  readonly accept?: readonly string[];
}

/** No causes where nothing that the frame is made from has changed. `reasons` tell of rules that the golden does not record. */
export async function traceChange(changed: ChangedCase): Promise<{ causes: RootCause[]; reasons: Reason[] }> {
  const { golden, dump, options } = changed;
  const { rules, shown, reasons, still } = await setRulesBack(changed);
  const [before, after] = [golden.dump, asWritten(still ? dumpOf(still, null) : dump)];
  const { frame, mission } = still ?? changed.still;
  const { inputs, renumbering } = changedInputs(before, after, mission);
  // A frame that cannot be built again leaves it open what its rules changed.
  if (!still) inputs.push(...shown.map((cause) => ({ cause, tags: [Tag.All] })));
  const symptoms = symptomsOf(before, after, frame, renumbering);
  // What a rule brings into view, and the texels of a draw that is new, would come into the golden with no symptom.
  const ofRules = shown.length > 0 ? symptomsOf(after, asWritten(dump), changed.still.frame, new Map()) : [];
  const inView = new Set([
    ...ofRules.flatMap(({ direct }) => direct),
    ...dump.draws.flatMap((draw) => draw.textures.map(({ name }) => tagOf('texture', name))),
  ]);
  const { causes, unexplained } = explain(symptoms, inputs, inView, shown.length > 0);
  // Under --strict every changed input fails the case. A changed object stands for its mission's file.
  const hasObjects = inputs.some(({ cause }) => cause.mission !== undefined);
  const noted = inputs.filter(
    ({ cause, isLastResort }) => options.strict && !isLastResort && !(hasObjects && cause.kind === 'mission'),
  );
  const all = [...shown, ...causes, ...noted.map(({ cause }) => cause)];
  if (all.length === 0) return { causes: [], reasons };

  const formatsOf = ({ device, camera }: Dump): unknown => [device.colorFormat, device.depthBits, camera.clearColor];
  const rasterOf = ({ targets }: Dump): unknown => [targets?.raster, targets?.revision ?? 1];
  const detail = [
    !isDeepStrictEqual(rasterOf(before), rasterOf(dump)) && 'another rasteriser drew the golden',
    golden.picture && hashOf(golden.picture.pixels) !== before.targets?.color && "the golden's PNG is not its dump's",
    still && !isDeepStrictEqual(formatsOf(before), formatsOf(after)) && "the targets' formats",
    unexplained?.text,
  ].find(Boolean);
  if (detail) all.push({ kind: 'other', name: 'a difference that no edit explains', detail });
  const edits = [
    ...rules.map((cause) => ({ cause, tags: [] })),
    ...inputs.filter(({ cause, isLastResort }) => !isLastResort || causes.includes(cause)),
  ];
  const unique = [...new Map(all.map((cause) => [cause.accept, cause])).values()];
  return { causes: withAcceptance(unique, changed.accept ?? [], edits), reasons };
}

/** Where two edits could each have caused a symptom, both are causes: hashes cannot clear either. */
function explain(
  symptoms: readonly Symptom[],
  inputs: readonly ChangedInput[],
  inView: ReadonlySet<string>,
  hasOtherCause: boolean,
): { causes: RootCause[]; unexplained: Symptom | undefined } {
  const byTag = groupBy(
    inputs.flatMap((input) => [...new Set(input.tags)].map((tag) => ({ tag, input }))),
    ({ tag }) => tag,
  );
  const tagged = (tags: Iterable<string>): ChangedInput[] =>
    [...tags].flatMap((tag) => byTag.get(tag)?.map(({ input }) => input) ?? []);
  const isLikely = ({ isLastResort }: ChangedInput): boolean => !isLastResort;
  const found = new Set(tagged(inView).filter(isLikely));
  const open = symptoms.filter(({ direct }) => {
    const suspects = tagged(direct).filter(isLikely);
    for (const each of suspects) found.add(each);
    return suspects.length === 0;
  });
  const unexplained = open
    .sort((a, b) => Number(a.isFaint ?? false) - Number(b.isFaint ?? false))
    .filter(({ direct, indirect, isFaint }) => {
      const suspects = tagged([...direct, ...indirect]);
      const isCovered = (isFaint && (hasOtherCause || found.size > 0)) || suspects.some((each) => found.has(each));
      if (!isCovered) for (const each of suspects) found.add(each);
      return suspects.length === 0;
    });
  return { causes: inputs.filter((each) => found.has(each)).map(({ cause }) => cause), unexplained: unexplained[0] };
}

/** The rules that differ, those of them that changed the frame, and the frame under the golden's rules if it can be built so. */
async function setRulesBack({
  input,
  options,
  still,
  dump,
  golden: { dump: old },
}: ChangedCase): Promise<{ rules: RootCause[]; shown: RootCause[]; reasons: Reason[]; still?: Still }> {
  // A golden of an earlier release was drawn as if each rule that came later had its old value.
  const before = { ...recordedRules(), ...old.rules } as Rules;
  const now = dump.rules as Rules;
  const names = RULE_NAMES.filter((name) => name in now && now[name] !== before[name]);
  if (names.length === 0) return { rules: [], shown: [], reasons: [], still };
  // One rule may set the defaults of others, as `build` does. That is one change.
  const groups = groupBy(names, (name): RuleName => {
    const parent = ruleOf(name).defaultIf?.when as RuleName;
    const follows = (rules: Rules): boolean => resolveRules({ [parent]: rules[parent] })[name] === rules[name];
    return names.includes(parent) && follows(before) && follows(now) ? parent : name;
  });
  const buildWithOld = async (some: readonly RuleName[]): Promise<Still | undefined> => {
    if (input.kind !== 'capture' || some.some((name) => !ruleOf(name).values.includes(before[name]))) return undefined;
    const rules = { ...now, ...Object.fromEntries(some.map((name) => [name, before[name]])) };
    return input.still({ ...options, wholeReflection: !dump.reflection, rules }).catch((error) => {
      if (error instanceof InputError) return undefined;
      throw error;
    });
  };
  const differs = (other: Still | undefined): boolean => !other || diffByName(dumpOf(other, null), dump).changesFrame;
  const asBefore = await buildWithOld(names);
  const shown: RuleName[] = [];
  if (differs(asBefore)) {
    for (const [name, group] of groups) if (groups.size > 1 && differs(await buildWithOld(group))) shown.push(name);
    // Either of two rules may be enough to hide a thing.
    if (shown.length === 0) shown.push(...groups.keys());
  }
  const changeOf = (name: RuleName): string => `${before[name]} → ${now[name]}`;
  const unrecorded = shown.filter((name) => asBefore && !(name in old.rules));
  // Setting one rule back can move the default of another: quality=2 turns on the light discs.
  const moved = RULE_NAMES.filter((name) => shown.some((each) => each === ruleOf(name).defaultIf?.when));
  const recorded = names.filter((name) => name in old.rules);
  const flags = [...new Set([...shown, ...recorded, ...moved])].map((name) => `--rule ${name}=${before[name]}`);
  const detail = `${unrecorded.map((name) => `${name} ${changeOf(name)}`).join(', ')}; ${flags.join(' ')} draws as before`;
  const rules = [...groups.keys()].map((name) => causeOf('rule', name, changeOf(name)));
  return {
    rules,
    shown: rules.filter(({ name }) => shown.includes(name as RuleName) || (options.strict && name in old.rules)),
    reasons: unrecorded.length > 0 ? [{ code: 'new-rules', subject: 'the rules', detail }] : [],
    still: asBefore,
  };
}

/**
 * Gives each cause the names that fit it. Only whole names do, since a part may be of another thing in each mission. One
 * that fits `edits` of two kinds, as `water` may a rule and a material, accepts neither.
 */
function withAcceptance(causes: RootCause[], given: readonly string[], edits: readonly ChangedInput[]): RootCause[] {
  // A name is printed without the characters that a shell would take for its own, and must fit as it was printed.
  const keyOf = (text: string): string => remedyText([text.trim().toLowerCase()]);
  const keysOf = ({ cause: { kind, name, mission }, names = [name] }: ChangedInput): string[] =>
    [kind, ...names, ...names.map((each) => `${kind}:${each}`)]
      .flatMap((each) => (mission === undefined ? each : [each, `${each}@${mission}`]))
      .map(keyOf);
  const meant = given.map((text) => {
    const fitting = edits.filter((edit) => keysOf(edit).includes(keyOf(text))).map(({ cause }) => cause);
    return fitting.every(({ kind }) => kind === fitting[0].kind) ? fitting.map(({ accept }) => accept) : [];
  });
  return causes.map((cause) => {
    const acceptedBy = given.filter((_, at) => meant[at].includes(cause.accept));
    return acceptedBy.length > 0 ? { ...cause, acceptedBy } : cause;
  });
}
