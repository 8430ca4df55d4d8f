/** What playing leaves behind: a screenshot with a HUD on it, and a saved game. */
import { type Vec3, vec3 } from '../../src/core/math.ts';
import { SavedClass, writeSav } from '../../src/demo/writers/sav.ts';
import { ObjectKind } from '../../src/game/formats/tma.ts';
import { type HudMaskName, hudMask } from '../../src/game/hud.ts';
import type { Mission } from '../../src/game/mission/mission.ts';
import { codec } from '../../src/image/codec.ts';
import { type Picture, wholeOf } from '../../src/image/picture.ts';

/** Dark green glass with lines of text on it, or a briefing's black bars with one line each. */
export function withGameHud(frame: Picture, name: HudMaskName): Picture {
  const pixels = frame.pixels.slice();
  const isBriefing = name === 'briefing';
  for (const [left, top, width, height] of hudMask(name, frame, wholeOf(frame))) {
    // The mask has a margin of one pixel.
    const [x0, y0] = [left, top].map((edge) => edge && edge + 1);
    const [x1, y1] = [left + width, top + height].map((edge, axis) => edge - Number(edge < wholeOf(frame)[axis + 2]));
    for (let y = y0; y < y1; y++) {
      for (let x = x0; x < x1; x++) {
        const isText = isBriefing ? Math.abs(2 * y - y0 - y1) < 8 && Math.abs(2 * x - x1) < x1 / 2 : y % 16 < 6;
        const isLit = isText && x % 5 < 4 && (Math.imul(x * 73 + y * 151, x + 31 * y) >> 3) % 2 === 0;
        for (let channel = 0, at = 4 * (y * frame.width + x); channel < 3; channel++, at++)
          pixels[at] = isLit ? [150, 230, 160][channel] : isBriefing ? 0 : 0.2 * pixels[at] + [5, 30, 15][channel];
      }
    }
  }
  return { ...frame, pixels };
}

export function jpegOf({ pixels, width, height }: Picture, quality: number = 75): Uint8Array {
  return codec().fromRgbaPixels(pixels, width, height).jpegSync(quality);
}

/** A save of a mission as it starts, but for one object, which stands at `position`. */
export function saveWith(mission: Mission, moved: number, position: Vec3): Uint8Array {
  const objects = mission.objects.map(({ source: { kind, assembly }, placement }, index) => {
    const [root, ...parts] = assembly?.parts ?? [];
    const angle = Math.atan2(placement[1], placement[0]);
    return {
      class:
        { [ObjectKind.Unit]: SavedClass.Unit, [ObjectKind.Building]: SavedClass.Building }[kind] ?? SavedClass.Scenery,
      prototype: root.prototype,
      parts: parts.map(({ prototype, parent, socket }, at) => ({
        prototype,
        id: at + 1,
        parent: parent ?? 0,
        attach: socket,
      })),
      position: index === moved ? position : placement.slice(12, 15),
      rotation: [Math.cos(angle / 2), 0, 0, -Math.sin(angle / 2)],
      scale: [0, 4, 8].map((start) => vec3.length(placement.slice(start, start + 3))),
    };
  });
  return writeSav({ missionFolder: mission.path.replace(/data\.tma$/, ''), objects });
}
