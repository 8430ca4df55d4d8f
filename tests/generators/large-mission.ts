import { cos, lerp, sin } from '../../src/core/math.ts';
import { picture } from '../../src/demo/art/canvas.ts';
import { WATER } from '../../src/demo/art/ground.ts';
import { grain, length, ramp, randomStream, swell } from '../../src/demo/art/noise.ts';
import { packGame } from '../../src/demo/pack.ts';
import type { MaterialPlan, ModelPlan, Placement } from '../../src/demo/plan.ts';
import { buildCatalogue } from '../../src/demo/world/catalogue.ts';
import { groundMap } from '../../src/demo/world/ground-map.ts';
import { groundMaterials, landMesh } from '../../src/demo/world/land-mesh.ts';
import { createRelief, type Relief } from '../../src/demo/world/relief.ts';
import { onGround } from '../../src/demo/world/scatter.ts';
import { ALPINE_COLOURS } from '../../src/demo/world/valley.ts';
import { TEMPERATE_SKY } from '../../src/demo/world/weather.ts';
import { cameraAt } from '../../src/game/camera/camera.ts';
import { captureFileOf } from '../../src/game/camera/capture-writer.ts';
import { withFaces } from './subdivide.ts';

export const LARGE_MISSION = 'MISSIONS/FparkanLarge.01/data.tma';

const SIDE = 1696;
const CENTRE = SIDE / 2;
const LAKE_RADIUS = 110;
const POND_INSET = 90;
const SKIN_COUNT = 150;
const SKIN_SIDE = 256;
/** Buildings stand on a grid this wide, so that their foundations never meet. */
const PLOT = 90;
/** Each model comes in this many versions, which differ in their textures. */
const VERSIONS = 3;
const HEAVY_FACES = 1500;

export interface Crowd {
  readonly objectCount: number;
  /** Every object is then a building or a unit of many parts, with 1,500 faces, and they cover the whole map. */
  readonly isHeavy: boolean;
}

/** A game with one mission the size of a large shipped one: a crowd of objects around a lake. */
export function largeMissionFiles(size: Crowd): ReadonlyMap<string, () => Uint8Array> {
  const relief = createRelief({
    side: SIDE,
    squares: 96,
    liquidLevel: 18,
    height: size.isHeavy ? withPonds : height,
    trodden,
  });
  const surface = groundMap({ name: 'LARGE.0', texels: SKIN_SIDE, relief, colours: ALPINE_COLOURS });
  return packGame([
    {
      path: LARGE_MISSION,
      mapName: 'Large',
      land: () => landMesh(relief, { cellsAlongX: 16 }),
      groundMaterials: groundMaterials('LARGE', surface, WATER),
      sky: TEMPERATE_SKY,
      placements: crowd(relief, size),
    },
  ]);
}

/** The contents of `count` different 1280×1024 capture files, which look across the lake at all hours. */
export function largeMissionCaptures(count: number): object[] {
  const random = randomStream(1);
  return Array.from({ length: count }, (_, i) => {
    const [bearing, distance] = [2.4 * i, random(190, 260)];
    const position = [CENTRE + distance * cos(bearing), CENTRE + distance * sin(bearing), random(70, 100)];
    return captureFileOf({
      camera: cameraAt({ position, yaw: bearing + Math.PI + random(-0.25, 0.25), pitch: random(-0.3, -0.15) }),
      size: { width: 1280, height: 1024 },
      missionPath: LARGE_MISSION,
      clocks: { atmosphereSeconds: (280 + 97 * i) % 900, skyMs: 1700 * i, waterMs: 1700 * i },
    });
  });
}

function height(x: number, y: number): number {
  const radius = length(x - CENTRE, y - CENTRE);
  const hills = 23 + 7 * swell(x / 140, y / 140) + ramp(radius, 380, 900) * 210 * swell(x / 170, y / 170);
  return lerp(8, hills, ramp(radius + 30 * swell(x / 60, y / 60), LAKE_RADIUS - 20, LAKE_RADIUS + 35));
}

/** A pond near two opposite corners. The reflection spans all the water of a map, so it then shows nearly everything. */
function withPonds(x: number, y: number): number {
  const distance = Math.min(...[POND_INSET, SIDE - POND_INSET].map((at) => length(x - at, y - at)));
  return lerp(8, height(x, y), ramp(distance, 25, 70));
}

function trodden(x: number, y: number): number {
  return ramp(swell(x / 70 + 40, y / 70), 0.65, 0.85);
}

/** A tenth are buildings, as far as there are plots. More objects spread further out, at the same density. */
function crowd(relief: Relief, { objectCount, isHeavy }: Crowd): Placement[] {
  const { hall, refinery, generator, watchtower, habitat, landingPad, ...others } = buildCatalogue();
  const dress = wardrobe();
  const versionsOf = (models: readonly ModelPlan[]): ModelPlan[] =>
    Array.from({ length: VERSIONS }, (_, version) => models.map((model) => dress(model, version)))
      .flat()
      .map((model) => (isHeavy ? withFaces(model, HEAVY_FACES) : model));
  const buildings = versionsOf([hall, refinery, generator, watchtower, habitat, landingPad]);
  const { gunTank, rocketTank, walker, flyer } = others;
  const rest = versionsOf([...(isHeavy ? [] : Object.values(others)), gunTank, rocketTank, walker, flyer]);

  const random = randomStream(2);
  const plots = plotsByDistance().slice(0, Math.ceil(objectCount / 10));
  const placements = plots.map(([x, y], i) => onGround(relief, buildings[i % buildings.length], x, y, random(0, 6)));
  const plotsReach = 60 + Math.max(200, ...plots.map(([x, y]) => length(x - CENTRE, y - CENTRE)));
  const reach = Math.min(CENTRE - 20, isHeavy ? Infinity : plotsReach);
  while (placements.length < objectCount) {
    const [x, y] = [CENTRE + random(-reach, reach), CENTRE + random(-reach, reach)];
    const radius = length(x - CENTRE, y - CENTRE);
    if (radius < LAKE_RADIUS + 20 || radius > reach || plots.some((plot) => length(plot[0] - x, plot[1] - y) < 36))
      continue;
    placements.push(onGround(relief, rest[placements.length % rest.length], x, y, random(0, 6)));
  }
  return placements;
}

function plotsByDistance(): number[][] {
  const steps = Array.from({ length: 17 }, (_, i) => CENTRE + PLOT * (i - 8));
  const distance = ([x, y]: number[]): number => length(x - CENTRE, y - CENTRE);
  const plots = steps.flatMap((x) => steps.map((y) => [x, y]));
  return plots.filter((plot) => distance(plot) > LAKE_RADIUS + 50).sort((a, b) => distance(a) - distance(b));
}

/** Gives each version of a model plain materials of its own, until there are `SKIN_COUNT`; then they are shared. */
function wardrobe(): (model: ModelPlan, version: number) => ModelPlan {
  const skins = new Map<string, MaterialPlan>();
  const textureLayerOf = (material: MaterialPlan, wearer: string): MaterialPlan => {
    if (material.phases.length > 1 || material.name === 'DEFAULT') return material;
    const key = `${wearer} ${material.name}`;
    if (!skins.has(key) && skins.size < SKIN_COUNT) skins.set(key, reskinned(material, skins.size));
    return skins.get(key) ?? material;
  };
  const dress = (model: ModelPlan, version: number): ModelPlan => ({
    ...model,
    name: `${model.name}${version}`,
    nodes: model.nodes.map((node) => ({
      ...node,
      shape: node.shape?.map((polygon) => ({
        ...polygon,
        material: textureLayerOf(polygon.material, model.name + version),
      })),
      carries: node.carries && dress(node.carries, version),
    })),
  });
  return dress;
}

/** The material's picture, enlarged and with a grain of its own. */
function reskinned(material: MaterialPlan, index: number): MaterialPlan {
  const [phase] = material.phases;
  const format = material.category || index % 2 === 0 ? 8888 : 565;
  const skin = picture(`SKIN${index}.0`, SKIN_SIDE, { format }, (canvas) => {
    const { width, rgba } = phase.picture.texm();
    canvas.fill((ink, u, v, x, y) => {
      const at = 4 * (Math.floor(v * width) * width + Math.floor(u * width));
      ink.set((rgba[at] << 16) | (rgba[at + 1] << 8) | rgba[at + 2]).fade(rgba[at + 3] / 255);
      ink.shade(0.9 + 0.2 * grain(x + SKIN_SIDE * index, y));
    });
  });
  return { ...material, name: `SKIN${index}`, phases: [{ ...phase, picture: skin }] };
}
