import type { Point } from '../../image/picture.ts';
import { element } from './dom.ts';
import { colorAt, type Pictures } from './pictures.ts';

/** Both values of a pixel, their difference, and the draw that owns it. */
export function readout(pictures: Pictures, sides: readonly string[], pixel: Point | undefined): HTMLElement[] {
  if (!pixel) return [element('span', { class: 'owner' }, 'Point at a pixel to read it.')];
  const [expected, actual] = [pictures.expected, pictures.actual].map((layer) => colorAt(layer, pixel));
  const parts = [element('b', {}, `${pixel.x},${pixel.y}`)];
  for (const [side, color] of [expected, actual].entries()) {
    if (!color) continue;
    const swatch = element('span', { class: 'swatch', style: `background: rgb(${color.join(' ')})` });
    parts.push(element('span', {}, swatch, `${sides[side]} ${color.join(' ')}`));
  }
  if (expected && actual) {
    const steps = actual.map((value, channel) => value - expected[channel]);
    const difference = steps.map((step) => (step > 0 ? `+${step}` : step)).join(' ');
    parts.push(element('b', {}, steps.some(Boolean) ? `Δ ${difference}` : 'equal'));
  }
  if (colorAt(pictures.mask, pixel)?.[0]) parts.push(element('span', {}, 'masked'));
  const owner = colorAt(pictures.owners, pixel);
  if (owner) {
    const name = pictures.drawNames[owner[0] + (owner[1] << 8) + (owner[2] << 16)] ?? 'background';
    parts.push(element('span', { class: 'owner', title: name }, name));
  }
  return parts;
}
