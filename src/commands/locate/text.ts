/** What `locate` found, in words. */
import type { LocatedScreenshot } from './command.ts';
import type { FoundCamera, LocateFinding, ScoredCamera } from './task.ts';

const SEARCHES = {
  briefing: 'the briefing',
  hero: 'every aim from where the hero stands',
  near: 'the places near --eye',
  map: 'the whole map',
};

const DOUBTS = {
  weak: 'no camera shows what the screenshot does',
  partial: 'the best camera fits only a part of the screenshot',
  rivalled: 'the best camera does not clearly beat all others',
};

export function locatedText({ path, finding, failure, capture, picture }: LocatedScreenshot): string {
  if (!finding) return `error: ${failure?.message}`;
  const { camera, guesses, screen, isStretched } = finding;
  const lines = camera
    ? [
        `${path}: found, ${viewText(camera)}`,
        `camera   ${flagsOf(camera)} (yaw ${camera.yawDegrees}°, pitch ${camera.pitchDegrees}°)`,
        `hour     ${camera.atmosphereSeconds} s into the day`,
        `match    ${matchText(camera.score)}, against ${matchText(camera.rivalScore)} for the best camera elsewhere`,
        ...(camera.hud ? [`HUD      --mask hud:${camera.hud}`] : []),
      ]
    : [
        `${path}: ${notFoundText(finding)}`,
        ...guesses.map((guess) => `guess    ${flagsOf(guess)} (match ${matchText(guess.score)})`),
      ];
  if (screen[0] > 0 || screen[1] > 0) lines.push(`screen   --screenshot-fit ${screen}`);
  if (isStretched) lines.push('shape    stretched from 4:3');
  return [...lines, `wrote    ${capture ? `${capture} and ` : ''}${picture}`].join('\n  ');
}

/** With what would help. */
export function notFoundText({ doubt, searched, mission }: LocateFinding): string {
  const help = searched.includes('near')
    ? 'give a nearer --eye and --look-at or none, or --mask what is not the scene'
    : 'give --save with a game saved there, or a rough --eye and --look-at';
  const places = new Intl.ListFormat('en-GB').format(searched.map((name) => SEARCHES[name]));
  const advice =
    doubt === 'rivalled'
      ? `If you know that the best guess is the right place, give it as a rough camera, and otherwise check that the mission is ${mission}`
      : `Check that the mission is ${mission}, and ${help}`;
  return `not found: ${DOUBTS[doubt ?? 'weak']}. Searched ${places}. ${advice}`;
}

export function bestGuessText({ guesses: [best] }: LocateFinding, picture: string | null): string {
  return `The best guess is ${flagsOf(best)} (match ${matchText(best.score)}), and ${picture} shows it`;
}

export function viewText({ view, briefingSeconds, stillSeconds, isInCockpit }: FoundCamera): string {
  const still = stillSeconds ? `, where its camera stands still from ${stillSeconds.join(' to ')} s` : '';
  return {
    start: 'the start view',
    briefing: `the briefing at ${briefingSeconds} s${still}`,
    hero: "the hero's view from where he stands",
    free: isInCockpit ? "the hero's view" : 'a free view',
  }[view];
}

function flagsOf({ eye, lookAt, fovDegrees }: ScoredCamera): string {
  return `--eye ${eye} --look-at ${lookAt} --fov ${fovDegrees}`;
}

const matchText = (score: number): string => score.toFixed(2);
