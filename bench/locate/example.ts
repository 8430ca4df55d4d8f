/** Writes `assets/screenshot.jpg`: a command view of the built-in base at dusk, with a gamma and a stand-in HUD. */
import { writeFileSync } from 'node:fs';
import { packagePath } from '../../src/core/package-root.ts';
import { hudMask } from '../../src/game/hud.ts';
import { RADIANS_PER_DEGREE } from '../../src/game/sample/corrections.ts';
import { closeRenderers, drawPixels } from '../../src/gpu/drawing.ts';
import { recolor } from '../../src/image/adjust.ts';
import { LETTER, paintText } from '../../src/image/lettering.ts';
import { wholeOf, wordsOf } from '../../src/image/picture.ts';
import { openStill } from '../../src/source/input.ts';
import { jpegOf } from '../../tests/generators/played.ts';

const PANELS = [
  ['BASE', 'UNITS', 'BUILD', 'MINE', 'MAP', 'MENU'],
  ['ORE 1250   ENERGY 84'],
  ['A STAND-IN FOR THE HUD', 'THE GENERATOR IS ON LINE', 'THE WALKER HAS LEFT THE BASE'],
];
const GLASS = 0xff182410;

const { frame } = await openStill(undefined, {
  demo: true,
  mission: '4',
  size: { width: 640, height: 480 },
  eye: [742, 462, 62],
  lookAt: [645, 575, 22],
  fov: 1.04 / RADIANS_PER_DEGREE,
  far: 700,
  atmosphereSeconds: 450,
  hideObjects: ['walker'],
});
const drawn = (await drawPixels(frame, {})).rendered.picture;
await closeRenderers();
const picture = recolor(drawn, { gamma: 1.12 }, drawn);
for (const [panel, [left, top, width, height]] of hudMask('command', picture, wholeOf(picture)).entries()) {
  for (let y = top; y < top + height; y++)
    wordsOf(picture).fill(GLASS, y * picture.width + left, y * picture.width + left + width);
  for (const [line, text] of PANELS[panel].entries())
    paintText(picture, text, { x: left + 8, y: top + 18 + 4 * line * LETTER.height }, 1, [150, 230, 160]);
}
writeFileSync(packagePath('assets', 'screenshot.jpg'), jpegOf(picture, 90));
