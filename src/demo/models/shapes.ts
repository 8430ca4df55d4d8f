import { cos, sin, type Vec3, vec3 } from '../../core/math.ts';
import type { MaterialPlan, Polygon, Shape } from '../plan.ts';

/** A flat face. Its texture stands upright on it, and repeats a whole number of times. */
export function face(material: MaterialPlan, points: readonly Vec3[]): Polygon {
  const diagonals = vec3.cross(
    vec3.subtract(points[2], points[0]),
    vec3.subtract(points[points.length - 1], points[1]),
  );
  const normal = vec3.normalize(diagonals);
  const across = Math.abs(normal[2]) > 0.999 ? [1, 0, 0] : vec3.normalize([-normal[1], normal[0], 0]);
  const us = coordinatesAlong(across, points, material);
  const vs = coordinatesAlong(vec3.cross(across, normal), points, material);
  return { material, points, normals: points.map(() => normal), uvs: us.map((u, i) => [u, vs[i]]) };
}

function coordinatesAlong(axis: Vec3, points: readonly Vec3[], material: MaterialPlan): number[] {
  const distances = points.map((point) => vec3.dot(point, axis));
  const low = Math.min(...distances);
  const size = Math.max(...distances) - low;
  const perUnit = repeatsOver(material, size) / size;
  return distances.map((distance) => (distance - low) * perUnit);
}

function repeatsOver({ repeat = Infinity }: MaterialPlan, size: number): number {
  return Math.max(1, Math.round(size / repeat));
}

/** The same face seen from behind. It keeps its normals. */
export function reversed(polygon: Polygon): Polygon {
  const { points, normals, uvs } = polygon;
  return { ...polygon, points: points.toReversed(), normals: normals.toReversed(), uvs: uvs.toReversed() };
}

/** Walls from each ring to the next. Rings run counter-clockwise seen from the last one. */
export function walls(material: MaterialPlan, rings: readonly (readonly Vec3[])[]): Shape {
  return rings.slice(1).flatMap((upper, level) =>
    upper.map((_, i) => {
      const [lower, next] = [rings[level], (i + 1) % upper.length];
      return face(material, [lower[i], lower[next], upper[next], upper[i]]);
    }),
  );
}

/** Walls with a lid, and an underside unless they stand on the ground. */
export function solid(
  material: MaterialPlan,
  rings: readonly (readonly Vec3[])[],
  lid: MaterialPlan = material,
): Shape {
  const underside = rings[0].some(([, , z]) => z > 0) ? [face(material, rings[0].toReversed())] : [];
  return [...walls(material, rings), face(lid, rings[rings.length - 1]), ...underside];
}

/** A level ring around (0, `y`), its corners cut off by `chamfer`. */
export function rectangle(width: number, depth: number, z: number, chamfer: number = 0, y: number = 0): Vec3[] {
  const [right, back] = [width / 2, depth / 2];
  const corner =
    chamfer > 0
      ? [
          [right, back - chamfer],
          [right - chamfer, back],
        ]
      : [[right, back]];
  const half = [...corner, ...corner.toReversed().map(([x, along]) => [-x, along])];
  return [...half, ...half.map(([x, along]) => [-x, -along])].map(([x, along]) => [x, y + along, z]);
}

/** A level regular polygon with a side facing +X. */
export function circle(sides: number, radius: number, z: number): Vec3[] {
  return Array.from({ length: sides }, (_, i) => {
    const angle = (Math.PI * (2 * i + 1)) / sides;
    return [radius * cos(angle), radius * sin(angle), z];
  });
}

/** A box that stands on `base`. */
export function block(material: MaterialPlan, [width, depth, height]: Vec3, [x, y, z]: Vec3): Shape {
  const ring = (level: number): Vec3[] => rectangle(width, depth, level, 0, y).map((p) => [p[0] + x, p[1], p[2]]);
  return solid(material, [ring(z), ring(z + height)]);
}

/** A rod with open ends, through the points of `path`. */
export function rod(material: MaterialPlan, sides: number, radius: number, ...path: readonly Vec3[]): Shape {
  const ring = circle(sides, radius, 0);
  return path.slice(1).flatMap((to, i) => {
    const along = vec3.normalize(vec3.subtract(to, path[i]));
    const right = vec3.normalize(vec3.cross(Math.abs(along[1]) > 0.99 ? [1, 0, 0] : [0, 1, 0], along));
    const up = vec3.cross(along, right);
    const ringAt = (centre: Vec3): Vec3[] =>
      ring.map(([x, y]) => vec3.addScaled(vec3.addScaled(centre, right, x), up, y));
    return walls(material, [ringAt(path[i]), ringAt(to)]);
  });
}

/** A round body about the Z axis, from radius and height in turn. Bends of the profile under 45° are smoothed. */
export function lathe(material: MaterialPlan, sides: number, ...profile: readonly number[]): Shape {
  const spokes = circle(sides, 1, 0);
  const steps = Array.from({ length: profile.length / 2 - 1 }, (_, i) => profile.slice(2 * i, 2 * i + 4));
  const slopes = steps.map(([r0, z0, r1, z1]) => vec3.normalize([z1 - z0, 0, r0 - r1]));
  const blended = (own: Vec3, other: Vec3 = own): Vec3 =>
    vec3.dot(own, other) > 0.7 ? vec3.normalize(vec3.add(own, other)) : own;
  return steps.flatMap(([r0, z0, r1, z1], step) => {
    const perSide = repeatsOver(material, 2 * Math.PI * Math.max(r0, r1)) / sides;
    const rows = repeatsOver(material, vec3.length([r1 - r0, 0, z1 - z0]));
    const lower = { radius: r0, z: z0, v: rows, slope: blended(slopes[step], slopes[step - 1]) };
    const upper = { radius: r1, z: z1, v: 0, slope: blended(slopes[step], slopes[step + 1]) };
    // A band that closes on the axis is a fan of triangles.
    const corners = [
      { ...lower, turn: 0 },
      { ...lower, turn: 1 },
      { ...upper, turn: 1 },
      { ...upper, turn: 0 },
    ].filter(({ radius, turn }) => radius > 0 || turn === 0);
    return spokes.map((_, side) => {
      const swept = (turn: number, out: number, z: number): Vec3 => {
        const spoke = spokes[(side + turn) % sides];
        return [out * spoke[0], out * spoke[1], z];
      };
      return {
        material,
        points: corners.map(({ turn, radius, z }) => swept(turn, radius, z)),
        normals: corners.map(({ turn, slope }) => swept(turn, slope[0], slope[2])),
        uvs: corners.map(({ turn, v }) => [(side + turn) * perSide, v]),
      };
    });
  });
}

/** Tilts a shape about X, then turns it about Z, then moves it. */
export function moved(shape: Shape, by: Vec3, yaw: number = 0, tilt: number = 0): Shape {
  const [cosYaw, sinYaw, cosTilt, sinTilt] = [cos(yaw), sin(yaw), cos(tilt), sin(tilt)];
  const turned = (point: Vec3, offset: Vec3): Vec3 => {
    const y = point[1] * cosTilt - point[2] * sinTilt;
    const z = point[1] * sinTilt + point[2] * cosTilt;
    return [point[0] * cosYaw - y * sinYaw + offset[0], point[0] * sinYaw + y * cosYaw + offset[1], z + offset[2]];
  };
  const origin = [0, 0, 0];
  return shape.map((polygon) => ({
    ...polygon,
    points: polygon.points.map((point) => turned(point, by)),
    normals: polygon.normals.map((normal) => turned(normal, origin)),
  }));
}

/** Copies at equal angles about the Z axis. */
export function around(count: number, shape: Shape, firstYaw: number = 0): Shape {
  return Array.from({ length: count }, (_, i) => moved(shape, [0, 0, 0], firstYaw + (2 * Math.PI * i) / count)).flat();
}

/** What `build` makes for the right side (1) and the left (−1). */
export function bothSides(build: (side: number) => Shape): Shape {
  return [...build(1), ...build(-1)];
}

/** An upright ring at `y`, from x and z in turn. Counter-clockwise seen from −Y, it suits walls that run towards −Y. */
export function section(y: number, ...outline: readonly number[]): Vec3[] {
  return Array.from({ length: outline.length / 2 }, (_, i) => [outline[2 * i], y, outline[2 * i + 1]]);
}
