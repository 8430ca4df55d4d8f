/** From a picture of the game's screen and a mission to a camera. The cheap and sure searches come before the wide one. */
import { largestBy } from '../core/collections.ts';
import { f32, vec3 } from '../core/math.ts';
import { type Camera, USUAL_LENS } from '../game/camera/camera.ts';
import type { HudMaskName } from '../game/hud.ts';
import type { Rules } from '../game/rules.ts';
import { joinMasks, type Mask } from '../image/mask.ts';
import { type BriefingFlight, bestMoment, briefingFlightOf, momentsNear } from './briefing.ts';
import {
  type Contender,
  type Contest,
  contenderOf,
  contestOf,
  meritOf,
  NEAR_BAND,
  NEAR_MISS,
  realigned,
} from './contest.ts';
import type { CameraGuess, GuessDrawer } from './drawer.ts';
import { blockErrorOf, withFittedPhase } from './hour.ts';
import { hudOf } from './match.ts';
import { likelyHours } from './model/model.ts';
import { REACHES } from './model/search.ts';
import { contestInModel } from './model-contest.ts';
import { hasBriefingBars } from './screen.ts';
import { degreesBetween, sweepAim, sweepBriefing } from './sweeps.ts';
import { type MaskedPicture, scaledDown, type TargetByFov, withHud } from './target.ts';

/** The longer side of the frames that are searched with, and at most of those that the winner is polished with. */
const SEARCH_SIDE = 320;
export const POLISH_SIDE = 1280;
const POLISH = { rounds: 6, levels: 2 };
/** How many leads of a sweep are drawn. */
const LEADS = { briefing: 4, hero: 4 };
/** Read from the game. Every other view in play has the usual one. */
const COMMAND_FOV = f32(1.04);
/** The command view stays 36 units above the ground. */
const LENSES = [
  { fov: USUAL_LENS.fov, leastHeight: 0 },
  { fov: COMMAND_FOV, leastHeight: 25 },
];
/** A camera that the game's files give is preferred to the fitted one if it scores this share of it. */
const OWN_CAMERA_SHARE = 0.97;
/** A camera further than this from the hero's at rest is not the start view, and one this far from his eye is not his. */
const AT_REST_DEGREES = 0.5;
const AT_HERO_UNITS = 2;
/** Only an aim within a few pixels scores this much before it is aligned, so no other need be tried. */
const AT_REST_SCORE = 0.2;

/** `hero` is any aim from where he stands, and `free` a camera that the game's files do not give. */
export type ViewKind = 'start' | 'briefing' | 'hero' | 'free';
export type SearchName = 'briefing' | 'hero' | 'near' | 'map';

export interface LocateClues {
  readonly rules: Rules;
  /** The hero's camera at rest. */
  readonly hero?: Camera;
  readonly rough?: Camera;
  /** By default both of the game's are tried. */
  readonly fov?: number;
  readonly atmosphereSeconds?: number;
}

export interface Sighting {
  readonly search: SearchName;
  readonly contest: Contest;
  /** Polished and with its hour fitted, if the contest left no doubt. */
  readonly guess: CameraGuess;
  readonly kind: ViewKind;
  readonly hud: HudMaskName | null;
  /** The first and last second of a briefing's camera that stands still. */
  readonly stillSeconds?: readonly number[];
}

/**
 * One for each search that was run. Only the last can be without doubt.
 *
 * @param screens the ways to read one screenshot, the likeliest first. Each search tries all before a wider one starts.
 */
export async function locateCamera<Screen extends MaskedPicture>(
  drawer: GuessDrawer,
  screens: readonly Screen[],
  clues: LocateClues,
): Promise<(Sighting & { readonly screen: Screen })[]> {
  const { hero, rough } = clues;
  // A briefing comes before play, so no save belongs to it.
  const flight = drawer.mission.save
    ? undefined
    : briefingFlightOf(drawer.mission, clues.rules, clues.atmosphereSeconds);
  const isBarred = hasBriefingBars(screens[0].picture);
  const inBriefing = flight && (isBarred || !rough) && ((screen: Screen) => searchBriefing(drawer, screen, flight));
  const isNearHero = hero && (!rough || vec3.distance(hero.eye, rough.eye) <= REACHES.rough.units);
  const fromHero = isNearHero && ((screen: Screen) => searchPlay(drawer, screen, clues, 'hero'));
  const anywhere = (screen: Screen) => searchPlay(drawer, screen, clues, rough ? 'near' : 'map');
  const sightings = [];
  for (const search of isBarred ? [inBriefing, fromHero, anywhere] : [fromHero, anywhere, inBriefing]) {
    if (!search) continue;
    for (const screen of screens) {
      const sighting = await search(screen);
      sightings.push({ ...sighting, screen });
      if (!sighting.contest.doubt) return sightings;
    }
  }
  return sightings;
}

async function searchBriefing(drawer: GuessDrawer, screen: MaskedPicture, flight: BriefingFlight): Promise<Sighting> {
  const hud = hasBriefingBars(screen.picture) ? 'briefing' : null;
  const whole = withHud(screen, 'briefing');
  const target = scaledDown(whole, SEARCH_SIDE);
  const leads = await sweepBriefing(drawer, target, flight.moments, LEADS.briefing);
  const contest = await contestOf(drawer, () => target, leads);
  const sighting = { search: 'briefing', kind: 'briefing', contest, hud, guess: contest.winner.drawn.guess } as const;
  if (contest.doubt) return sighting;

  const large = scaledDown(whole, POLISH_SIDE);
  const fitted = await polished(drawer, large, sighting.guess);
  const moments = momentsNear(flight, fitted.drawn);
  const moment = await bestMoment(flight, moments, blockErrorOf(drawer, target));
  const unfaded = { ...moment, briefing: moment.briefing && { ...moment.briefing, fade: 0 } };
  const isOnPath = await fitsAsWell(drawer, large, unfaded, fitted);
  return {
    ...sighting,
    guess: isOnPath ? moment : { ...moment, camera: fitted.drawn.guess.camera },
    ...(moments.length > 1 && { stillSeconds: [0, -1].map((at) => moments.at(at)?.briefing?.seconds ?? 0) }),
  };
}

async function searchPlay(
  drawer: GuessDrawer,
  screen: MaskedPicture,
  { hero, rough, fov, atmosphereSeconds }: LocateClues,
  search: Exclude<SearchName, 'briefing'>,
): Promise<Sighting> {
  // A cockpit looks the same from everywhere, so it must not count for any camera.
  const withoutCockpit = async ({ picture, mask }: MaskedPicture): Promise<MaskedPicture> => {
    const seated = hero && (await drawer.sketch({ camera: hero, atmosphereSeconds: 0, isInCockpit: true }, picture));
    return { picture, mask: joinMasks(mask, seated?.cockpit) as Mask };
  };
  const small = scaledDown(screen, SEARCH_SIDE);
  const bare = await withoutCockpit(small);
  const [target, commanding] = [withHud(bare, 'cockpit'), withHud(small, 'command')];
  const targetOf: TargetByFov = (own) => (Math.abs(own - COMMAND_FOV) < 0.01 ? commanding : target);
  let contest: Contest;
  if (search === 'hero' && hero) {
    const hour = atmosphereSeconds ?? likelyHours(await drawer.model(), target, hero.fov)[0].seconds;
    const atRest = { camera: hero, atmosphereSeconds: hour };
    const isAtRest = (await contenderOf(drawer, target, atRest)).score >= AT_REST_SCORE;
    const leads = isAtRest ? [atRest] : await sweepAim(drawer, target, atRest, LEADS.hero);
    contest = await contestOf(drawer, targetOf, leads, { isPlaceKnown: true });
    // The colours only hint at the hour. Under another light or weather, even the right aim matches weakly.
    if (contest.doubt && contest.winner.score >= NEAR_MISS && atmosphereSeconds === undefined) {
      const timed = await withFittedPhase(drawer, target, contest.winner.drawn.guess);
      const retimed = leads.map(({ camera }) => ({ ...timed, camera }));
      contest = await contestOf(drawer, targetOf, retimed, { isPlaceKnown: true });
    }
    // The sweep can miss the aim, or lead to a false roll that fits the middle of the picture.
    if (drawer.mission.save && (contest.doubt || contest.winner.weakestBand < NEAR_BAND)) {
      const [model, lens] = [await drawer.model(atmosphereSeconds), { fov: hero.fov, leastHeight: 0 }];
      const around = await contestInModel(drawer, model, targetOf, [lens], REACHES.saved, hero);
      if (meritOf(around) > meritOf(contest)) contest = around;
    }
  } else {
    const lenses = fov ? [{ fov, leastHeight: 0 }] : LENSES;
    const reach = rough ? REACHES.rough : REACHES.map;
    contest = await contestInModel(drawer, await drawer.model(atmosphereSeconds), targetOf, lenses, reach, rough);
  }
  const { drawn } = contest.winner;
  if (contest.doubt)
    return { search, contest, kind: search === 'hero' ? 'hero' : 'free', hud: null, guess: drawn.guess };

  const hud = hudOf(drawn, bare);
  const timed =
    atmosphereSeconds === undefined ? await withFittedPhase(drawer, withHud(bare, hud), drawn.guess) : drawn.guess;
  const large = withHud(await withoutCockpit(scaledDown(screen, POLISH_SIDE)), hud);
  const fitted = await polished(drawer, large, timed);
  const { guess } = fitted.drawn;
  if (hero && vec3.distance(hero.eye, guess.camera.eye) < AT_HERO_UNITS) {
    const own = await heroCameraOf(drawer, large, fitted, hero);
    const kind = own === hero && !drawer.mission.save ? 'start' : 'hero';
    return { search, contest, hud, kind, guess: { ...guess, camera: own, isInCockpit: true } };
  }
  const seatings = hero?.fov === guess.camera.fov ? [guess, { ...guess, isInCockpit: true }] : [guess];
  const seated = await leastErring(seatings, blockErrorOf(drawer, withHud(small, hud)));
  return { search, contest, hud, kind: 'free', guess: seated };
}

/** The first that fits as well as the fitted camera: the hero's at rest, his as he would aim it, or that one itself. */
async function heroCameraOf(
  drawer: GuessDrawer,
  target: MaskedPicture,
  fitted: Contender,
  atRest: Camera,
): Promise<Camera> {
  const { guess } = fitted.drawn;
  const isLevel = degreesBetween(atRest, guess.camera) < AT_REST_DEGREES;
  if (isLevel && (await fitsAsWell(drawer, target, { ...guess, camera: atRest }, fitted))) return atRest;
  // His eye for this aim follows from how far he must move to a camera. A tiny move is dropped, though it shifts the
  // near cockpit by pixels, so that camera stands well away.
  const away = { ...guess.camera, eye: vec3.add(guess.camera.eye, [0, 0, 2 * AT_HERO_UNITS]) };
  const { viewer } = await drawer.sketch({ ...guess, camera: away, isInCockpit: true }, { width: 1, height: 1 });
  const eye = away.eye.map((value, axis) => f32(value - (viewer?.shift[axis] ?? 0)));
  const aimed = await polished(drawer, target, { ...guess, camera: { ...guess.camera, eye } }, true);
  return (aimed.score >= OWN_CAMERA_SHARE * fitted.score ? aimed : fitted).drawn.guess.camera;
}

async function polished(
  drawer: GuessDrawer,
  target: MaskedPicture,
  guess: CameraGuess,
  onlyTurns?: boolean,
): Promise<Contender> {
  let best = await contenderOf(drawer, target, guess);
  for (let round = 0, isShifted = false; round < POLISH.rounds; round++) {
    const next = await realigned(drawer, best, { levels: POLISH.levels, onlyTurns, isShifted });
    const isBetter = next !== undefined && next.score > best.score;
    if (isBetter) best = next;
    else if (isShifted || onlyTurns || best.weakestBand >= NEAR_BAND) break;
    isShifted = !isBetter;
  }
  return best;
}

async function fitsAsWell(
  drawer: GuessDrawer,
  target: MaskedPicture,
  own: CameraGuess,
  fitted: Contender,
): Promise<boolean> {
  return (await contenderOf(drawer, target, own)).score >= OWN_CAMERA_SHARE * fitted.score;
}

async function leastErring(
  guesses: readonly CameraGuess[],
  errorOf: (guess: CameraGuess) => Promise<number>,
): Promise<CameraGuess> {
  const errors = new Map<CameraGuess, number>();
  for (const guess of guesses) errors.set(guess, guesses.length > 1 ? await errorOf(guess) : 0);
  return largestBy(guesses, (guess) => -(errors.get(guess) ?? 0)) as CameraGuess;
}
