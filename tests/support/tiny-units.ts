import { rotationAbout } from '../../src/demo/writers/msh-poses.ts';
import { block, panel } from './tiny-game.ts';

export const UPRIGHT = 0x04000000;
const radians = (degrees) => (degrees * Math.PI) / 180;

/** Keys that turn a node about an axis through these angles, a frame each from `first` on. */
export function turnKeys(axis, degrees, { first = 0, translation } = {}) {
  const keys = degrees.map((angle, at) => ({
    time: first + at,
    translation,
    rotation: rotationAbout(axis, radians(angle)),
  }));
  return first > 0 ? [{ ...keys[0], time: 0 }, ...keys] : keys;
}

/** The figures of the shipped hero's turret: it pitches on frames 55 to 57, from −30.5° to 79.4°. */
export const PITCH = { node: 2, frames: [55, 57], value: 0.272727, span: 1.919862 };

/** A ring, a head whose camera looks along +Y from 0.16 ahead and 0.876 above the mount, and a cockpit in the head. */
export function turretModel({ flags = UPRIGHT, fov = 1.3, cameraPoints = [0, 1], upward = [0, 0, 1] } = {}) {
  const head = turnKeys([1, 0, 0], [-30.5, 24.4, 79.4], { first: 55, translation: [0, 0.16, 0.876] });
  return {
    class: 'EXTO',
    wear: ['PLAIN', 'GLASS'],
    nodes: [
      {},
      { name: 'ring', parent: 0, keys: turnKeys([0, 0, 1], [180, 90, 0, -90, -180]) },
      { name: 'head', parent: 1, keys: head, batches: [panel({ y: 0.7, half: 9 })] },
      { name: 'shell', parent: 2, flags: 0x20, otherSlots: { 4: [panel({ y: 0.3, half: 0.02, material: 1 })] } },
      { name: 'sight', parent: 2, otherSlots: { 4: [panel({ y: 0.2, half: 0.01 })] } },
    ],
    points: [
      { node: 2, direction: upward },
      { node: 2, direction: [0, 2, 0] },
    ],
    control: {
      channels: [
        { node: 1, frames: [0, 4], value: 0.5, span: 2 * Math.PI, flags: 1 },
        PITCH,
        { node: 2, frames: [-1, -1], points: cameraPoints, flags: 4 },
      ],
      devices: [
        { type: 1, flags, channels: [0, 1] },
        { type: 4, fov, channels: [2] },
      ],
    },
  };
}

/** Its socket, node 1, is 2 above its origin. The diagonal of its box is 3. */
export const CHASSIS = {
  class: 'BTLU',
  nodes: [{ batches: [block([1, 2, 2])] }, { parent: 0, keys: [{ translation: [0, 0, 2] }] }],
};

export const unitAt = (position, more) => ({
  model: 'chassis',
  parts: [{ prototype: 'turret', attach: 1 }],
  position,
  ...more,
});

/** A walker of the enemy, and the hero, whose eye is at (200, 100.16, 2.876). */
export function heroGame(more = {}, turret = {}) {
  return {
    clans: [2, 1],
    materials: { GLASS: {} },
    objects: [unitAt([200, 120, 0], { clan: 0 }), unitAt([200, 100, 0], { clan: 1, isHero: true })],
    ...more,
    models: { chassis: CHASSIS, turret: turretModel(turret), ...more.models },
  };
}
