import type { Vec3 } from '../../core/math.ts';

export interface WaypointInput {
  readonly eye: Vec3;
  readonly target: Vec3;
  /** Default `continuous`. */
  readonly wait?: 'continuous' | 'stay' | 'flyaround';
  readonly dwellSeconds?: number;
  readonly orbitSeconds?: number;
  /** The way out of it. Default `linear`. */
  readonly edge?: 'linear' | 'spline' | 'jump';
  readonly edgeSeconds: number;
  readonly fadePercent?: number;
  readonly fadeSeconds?: number;
}

function writeBlocks(blocks: readonly (readonly [name: string, values: object])[]): Uint8Array {
  const lines = blocks.flatMap(([name, values]) => [
    `object ${name}`,
    ...Object.entries(values).map(([key, value]) => `\t${key}\t= ${JSON.stringify(value)}`),
    'end',
    '',
  ]);
  return Buffer.from(lines.join('\r\n'), 'latin1');
}

/** A `mission.cfg` that only names the briefing's file. */
export function writeMissionConfig(filename: string): Uint8Array {
  return writeBlocks([['briefing', { filename }]]);
}

export function writeBriefing(waypoints: readonly WaypointInput[]): Uint8Array {
  return writeBlocks(waypoints.map((waypoint, index) => [`WayPoint${index}`, valuesOf(waypoint)]));
}

function valuesOf({ eye, target, dwellSeconds = 0, ...rest }: WaypointInput): object {
  return {
    CameraX: eye[0],
    CameraY: eye[1],
    CameraZ: eye[2],
    TargetX: target[0],
    TargetY: target[1],
    TargetZ: target[2],
    EdgeType: rest.edge ?? 'linear',
    WaitType: rest.wait ?? 'continuous',
    EdgeTime: rest.edgeSeconds,
    WaypointTime: dwellSeconds,
    RotateTime: rest.orbitSeconds ?? 0,
    FadeTime: rest.fadeSeconds ?? 0,
    WaitForTime: dwellSeconds > 0,
    FadePercent: rest.fadePercent ?? 0,
    ZoomOn: false,
    NightVisionOn: false,
    LoopIndex: -1,
  };
}
