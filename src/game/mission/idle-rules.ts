import { hasCamera } from '../camera/unit-camera.ts';
import type { RuleName, Rules } from '../rules.ts';
import type { Mission } from './mission.ts';

/** The rules that cannot change a frame of this mission, so that trying their other values would only take time. */
export function idleRules({ objects, save }: Mission, isBriefing: boolean): RuleName[] {
  const applies: { readonly [Name in RuleName]?: boolean } = {
    'save-tilt': save !== null,
    'floor-contact': objects.some(({ source }) => source.host),
    'self-motion': objects.some(({ components }) => components.some(({ motors }) => motors.length > 0)),
    'first-person': objects.some(hasCamera),
    'briefing-tangent': isBriefing,
  };
  return (Object.keys(applies) as RuleName[]).filter((name) => !applies[name]);
}

/** Rules that are read only while another has a certain value. */
const PRECONDITIONS: { readonly [Name in RuleName]?: Partial<Rules> } = {
  dither: { 'bit-depth': '16' },
  'mirror-water-alpha': { water: 'mirror' },
};

/** Whether the other rules leave this one nothing to decide. */
export function isDormant(name: RuleName, rules: Readonly<Record<string, string | undefined>>): boolean {
  return Object.entries(PRECONDITIONS[name] ?? {}).some(([other, value]) => rules[other] !== value);
}
