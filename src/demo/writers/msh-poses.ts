import { cos, fromAxes, type Mat4, sin, type Vec3 } from '../../core/math.ts';
import { ByteWriter, NONE } from './byte-writer.ts';

export interface KeyInput {
  /** A whole number of frames, rising from 0. Default: the key's position in the list. */
  readonly time?: number;
  readonly translation?: Vec3;
  /** A textbook quaternion w, x, y, z. The file holds its conjugate. */
  readonly rotation?: readonly number[];
}

/** The rotation of a key: counter-clockwise about a unit axis. */
export function rotationAbout(axis: Vec3, radians: number): number[] {
  return [cos(radians / 2), ...axis.map((component) => component * sin(radians / 2))];
}

export function matrixOfKey({ translation = [0, 0, 0], rotation: [w, x, y, z] = [1, 0, 0, 0] }: KeyInput): Mat4 {
  return fromAxes(
    [1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)],
    [2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)],
    [2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)],
    translation,
  );
}

interface PoseStreams {
  readonly keys: Uint8Array;
  readonly frameMap: Uint8Array;
  readonly frameCount: number;
  readonly nodes: readonly { readonly mapStart: number; readonly lastKey: number }[];
}

/** One track a node, each of at least one key. */
export function writePoses(tracks: readonly (readonly KeyInput[])[]): PoseStreams {
  const times = tracks.map((track) => track.map((key, i) => key.time ?? i));
  const frameCount = Math.max(0, ...times.flat()) + 1;
  const [keys, frameMap] = [new ByteWriter(), new ByteWriter()];
  let keyCount = 0;
  const nodes = tracks.map((track, node) => {
    const mapStart = track.length > 1 ? frameMap.length / 2 : NONE;
    for (let frame = 0; mapStart !== NONE && frame < frameCount; frame++) {
      frameMap.u16(keyCount + times[node].findLastIndex((time) => time <= frame));
    }
    track.forEach(({ translation = [0, 0, 0], rotation: [w, x, y, z] = [1, 0, 0, 0] }, i) => {
      keys.f32(...translation, times[node][i]).u16(...[w, -x, -y, -z].map((part) => Math.round(32767 * part)));
    });
    keyCount += track.length;
    return { mapStart, lastKey: keyCount - 1 };
  });
  return { keys: keys.finish(), frameMap: frameMap.finish(), frameCount, nodes };
}
