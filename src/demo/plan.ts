import type { Vec3 } from '../core/math.ts';
import type { WaypointInput } from './writers/briefing.ts';
import type { ChannelInput, DeviceInput } from './writers/ctl.ts';
import type { EffectInput } from './writers/fxid.ts';
import type { LandInput } from './writers/land.ts';
import type { MaterialInput, PhaseInput } from './writers/mat0.ts';
import type { NodeInput } from './writers/msh.ts';
import type { ScheduleInput } from './writers/ske.ts';
import type { ControlPointInput } from './writers/small-formats.ts';
import type { TexmInput } from './writers/texm.ts';

/**
 * A game before it is files. Its pieces hold each other directly, and `packGame` writes whatever the missions reach.
 * Two pieces of one kind and name are the same piece.
 */
export interface MissionPlan {
  /** Of its `data.tma`. */
  readonly path: string;
  readonly mapName: string;
  readonly land: () => LandInput;
  /** The rows of `Land1.wea` and `Land2.wea`. */
  readonly groundMaterials: readonly MaterialPlan[];
  readonly sky: SkyPlan;
  readonly placements: readonly Placement[];
  readonly lodes?: { readonly positions: readonly Vec3[]; readonly marker: EffectPlan };
  /** What its lights paint on the ground. A game has only one such material. */
  readonly lightDisc?: MaterialPlan;
  /** Where its objects stand in a saved game. */
  readonly saved?: readonly Placement[];
  readonly briefing?: readonly WaypointInput[];
}

export interface SkyPlan {
  readonly schedule: ScheduleInput;
  /** The rows of `sky.wea`. */
  readonly materials: readonly MaterialPlan[];
  /** What the schedule's weather names. */
  readonly effects: readonly EffectPlan[];
  readonly sounds: readonly Sound[];
}

export interface Placement {
  readonly model: ModelPlan;
  readonly position: Vec3;
  readonly yaw?: number;
  /** Scenery only. */
  readonly scale?: number;
}

export interface ModelPlan {
  readonly name: string;
  readonly role: 'vegetation' | 'rock' | 'building' | 'chassis' | 'turret' | 'gun';
  readonly nodes: readonly ModelNode[];
  readonly channels?: readonly ChannelInput[];
  readonly devices?: readonly DeviceInput[];
  /** What its channels name. The points of its effects follow these. */
  readonly points?: readonly ControlPointInput[];
  /** Of a chassis: the mission starts in its view. */
  readonly isHero?: boolean;
  /** Whether the game turns it to lie on the slope under it. */
  readonly leansWithGround?: boolean;
  readonly effects?: readonly Emitter[];
  readonly lightmap?: PicturePlan;
  /** Where a building meets the ground, counter-clockwise. */
  readonly footprint?: readonly Vec3[];
}

export interface ModelNode extends Pick<NodeInput, 'name' | 'parent' | 'flags' | 'keys'> {
  readonly shape?: Shape;
  /** At levels of detail 1, 2 and 3, as far as it has them. */
  readonly coarseShapes?: readonly Shape[];
  /** What the unit's own camera sees of it. */
  readonly firstPersonShape?: Shape;
  /** The turret or gun on this socket. */
  readonly carries?: ModelPlan;
}

export type Shape = readonly Polygon[];

/** Convex, and counter-clockwise seen from the front. */
export interface Polygon {
  readonly material: MaterialPlan;
  readonly points: readonly Vec3[];
  readonly normals: readonly Vec3[];
  readonly uvs: readonly number[][];
  readonly lightmapUvs?: readonly number[][];
  /** Its triangles, if they are not a fan. `points` may then lie inside it too. */
  readonly indices?: readonly number[];
  /** For a portal, the node beyond it. */
  readonly link?: number;
}

interface Emitter {
  readonly effect: EffectPlan;
  /** Default 0. */
  readonly node?: number;
  readonly position: Vec3;
  /** The effect's X axis. */
  readonly direction?: Vec3;
}

export interface EffectPlan extends EffectInput {
  readonly name: string;
  /** What the commands name. */
  readonly materials: readonly MaterialPlan[];
  readonly sounds?: readonly Sound[];
}

export interface Sound {
  readonly name: string;
  readonly samples: () => ArrayLike<number>;
}

export interface MaterialPlan extends Omit<MaterialInput, 'phases'> {
  readonly name: string;
  readonly phases: readonly (PhaseInput & { readonly picture: PicturePlan })[];
  /** About how many units of a model one repeat covers. Without it, a repeat covers a face. */
  readonly repeat?: number;
  readonly batchFlags?: number;
}

export interface PicturePlan {
  readonly name: string;
  readonly texm: () => TexmInput;
}
