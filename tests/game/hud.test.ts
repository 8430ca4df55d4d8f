import { expect, test } from 'vitest';
import { HUD_MASKS, hudMask } from '../../src/game/hud.ts';

const edgesOf = (name, width, height, viewport = [0, 0, width, height]) =>
  hudMask(name, { width, height }, viewport).map(([x, y, w, h]) => [x, y, x + w, y + h]);

test.each([
  ['target panel', 1280, 1024, [0, 651, 301, 1024]],
  ['target panel', 1920, 1080, [0, 687, 451, 1080]],
  ['radar', 1280, 1024, [441, 696, 843, 1024]],
  ['radar', 1920, 1080, [662, 734, 1264, 1080]],
])('the %s at %i×%i is masked at %j', (_, width, height, edges) => {
  expect(edgesOf('cockpit', width, height)).toContainEqual(edges);
});

test("on the game's own canvas each mask is its parts with a margin of one pixel", () => {
  const cockpit = [
    '0,305,151,480',
    '489,305,640,480',
    '220,326,422,480',
    '278,198,362,282',
    '231,232,409,249',
    '437,0,640,77',
    '229,0,413,125',
  ];
  const command = ['0,0,47,480', '373,0,640,43', '373,351,640,477'];
  expect(Object.fromEntries(HUD_MASKS.names.map((name) => [name, edgesOf(name, 640, 480).map(String)]))).toEqual({
    cockpit,
    'cockpit-full': [...cockpit, '0,0,231,305', '219,49,404,203', '373,0,640,267'],
    command,
    'command-full': [...command, '50,0,370,480', '373,42,640,351'],
    briefing: ['0,0,640,76', '0,404,640,480'],
  });
});

test('a mask is scaled to the screen, then counted from the viewport and cut to it', () => {
  // At twice the canvas the top bar ends at 151, and the bottom one starts at 809, below this viewport.
  expect(edgesOf('briefing', 1280, 960, [100, 120, 400, 300])).toEqual([[0, 0, 400, 31]]);
});
