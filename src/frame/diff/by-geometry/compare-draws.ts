import { numberText } from '../../../core/wording.ts';
import { sizeText } from '../../../image/picture.ts';
import { formulaOf } from '../../combiner.ts';
import type { Draw, Stage, Unstated } from '../../frame.ts';
import { blendFactors, blendName, passesAlphaTest } from '../../pipeline.ts';
import { filterModes, levelSide, type Texture } from '../../texture.ts';
import { isPlaceholder, omits, STAGE_FIELDS, titleOf, withStateOf } from '../../unstated.ts';
import { ALL_KEPT, type DrawAppearance, keptAlphas, type Layer, lookOf, probe } from './looks.ts';
import { matchTextures, type TextureMatch } from './textures.ts';

/** One way in which two draws differ. An object gets one entry for each `cause`. */
export interface StateDifference {
  readonly kind: 'state' | 'texture';
  readonly cause: string;
  readonly text: string;
}

export interface LayerPair {
  readonly ours: Layer;
  readonly theirs: Layer;
  /** Null if either is the offscreen target. */
  readonly match: TextureMatch | null;
  readonly isSame: boolean;
}

/** What differs between two draws, whatever their triangles. Culling, fog and specular light are judged on those. */
export interface DrawComparison {
  readonly ours: DrawAppearance;
  readonly theirs: DrawAppearance;
  readonly layers: readonly LayerPair[];
  /** They show the same pictures, if perhaps at another size. */
  readonly hasSameTextures: boolean;
  readonly causes: readonly StateDifference[];
  /** Whether both draws state this of their vertices, or their culling. `uvs` has one for each of `layers`. */
  readonly stated: Record<'colors' | 'specularColors' | 'fogFactors' | 'cull', boolean> & { uvs: boolean[] };
}

/** `title` is what their frame is called. */
export function bothText(title: string, what: string, ours: string, theirs: string): string {
  return `${what}: ${theirs} in ${title}, ${ours} in ours`;
}

const titleOfFrame = ({ unstated }: Draw): string => titleOf(unstated !== undefined);

export function compareDraws(ourGiven: Draw, theirGiven: Draw): DrawComparison {
  const theirDraw = withStateOf(ourGiven, theirGiven);
  const ourDraw = withStateOf(theirDraw, ourGiven);
  const [ours, theirs] = [lookOf(ourDraw), lookOf(theirDraw)];
  const layers = theirs.hasUnknownTexture ? [] : pairLayers(ours.layers, theirs.layers);
  const hasAllLayers = ours.layers.length === layers.length && theirs.layers.length === layers.length;
  const causes: StateDifference[] = [];
  const note: Note = (cause, ourValue, theirValue, kind = 'state') => {
    if (ourValue !== theirValue)
      causes.push({ kind, cause, text: bothText(titleOfFrame(theirDraw), cause, ourValue, theirValue) });
  };

  const [ourLayers, theirLayers] = hasAllLayers
    ? [layers.map((pair) => pair.ours), layers.map((pair) => pair.theirs)]
    : [ours.layers, theirs.layers];
  const results = [probe(ours, ourLayers, theirs, theirLayers), probe(theirs, theirLayers, ours, ourLayers)];
  const differs = (channel: number): boolean =>
    results[0].some((result, i) => Math.abs(result[channel] - results[1][i][channel]) > 1e-9);
  if (hasAllLayers && differs(0)) causes.push(combinerCause('color', ours, theirs));
  if (hasAllLayers && differs(1) && ours.usesAlpha && theirs.usesAlpha)
    causes.push(combinerCause('alpha', ours, theirs));
  if (!hasAllLayers && !theirs.hasUnknownTexture) note('textures', layersText(ours), layersText(theirs), 'texture');
  const [isOurAlphaOne, isTheirAlphaOne] = results.map((all) => all.every(([, alpha]) => alpha === 1));
  comparePipelines(ourDraw, isOurAlphaOne, theirDraw, isTheirAlphaOne, note);
  compareViews(ourDraw, theirDraw, note);
  for (const pair of layers) {
    compareSampling(pair, ourDraw, note);
    const text = hasAllLayers ? texelsText(pair, ourDraw, theirDraw) : null;
    if (text) causes.push({ kind: 'texture', cause: `texels of ${nameOf(pair.ours)}`, text });
  }
  const hasSameTextures = theirs.hasUnknownTexture || (hasAllLayers && layers.every(({ isSame }) => isSame));
  const byBoth = (field: Unstated): boolean => !omits(ourDraw, field) && !omits(theirDraw, field);
  const stated = {
    ...{ colors: byBoth('colors'), specularColors: byBoth('specularColors'), fogFactors: byBoth('fogFactors') },
    cull: byBoth('cull'),
    uvs: layers.map((pair) => statesUvs(ourDraw, pair.ours) && statesUvs(theirDraw, pair.theirs)),
  };
  return { ours, theirs, layers, hasSameTextures, causes, stated };
}

/** Coordinates mean nothing without the texture that they are for. */
export function statesUvs(draw: Draw, { uvOffset }: Pick<Layer, 'uvOffset'>): boolean {
  const { texture, uvs } = STAGE_FIELDS[uvOffset / 2];
  return !omits(draw, texture) && !omits(draw, uvs);
}

/** In order, unless the textures are found in each other's stage. */
function pairLayers(ours: readonly Layer[], theirs: readonly Layer[]): LayerPair[] {
  const [straight, crossed] = [0, 1].map((shift) =>
    ours.flatMap((layer, i) => (theirs[i ^ shift] ? [pairLayer(layer, theirs[i ^ shift])] : [])),
  );
  const sameCount = (pairs: LayerPair[]): number => pairs.filter(({ isSame }) => isSame).length;
  const pairs = sameCount(crossed) > sameCount(straight) ? crossed : straight;
  return ours.length === theirs.length ? pairs : pairs.filter(({ isSame }) => isSame);
}

function pairLayer(ours: Layer, theirs: Layer): LayerPair {
  const [ourTexture, theirTexture] = [ours.stage.texture, theirs.stage.texture];
  if (ourTexture === 'offscreen' || theirTexture === 'offscreen') {
    return { ours, theirs, match: null, isSame: ourTexture === theirTexture };
  }
  const match = matchTextures(ourTexture, theirTexture, ours.stage.bumpMatrix !== undefined);
  return { ours, theirs, match, isSame: match.hasSameColor };
}

type Note = (cause: string, ours: string, theirs: string, kind?: StateDifference['kind']) => void;

function combinerCause(channel: 'color' | 'alpha', ...looks: [DrawAppearance, DrawAppearance]): StateDifference {
  const [ours, theirs] = looks.map(({ draw }) =>
    formulaOf(draw.combiner)
      [channel].join('·')
      .replace('factor', `factor (${(draw.textureFactor ?? [255, 255, 255, 255]).join(', ')})`),
  );
  const cause = `the formula for ${channel === 'color' ? 'colour' : 'alpha'}`;
  return { kind: 'state', cause, text: bothText(titleOfFrame(looks[1].draw), cause, ours, theirs) };
}

function comparePipelines(
  ours: Draw,
  isOurAlphaOne: boolean,
  theirs: Draw,
  isTheirAlphaOne: boolean,
  note: Note,
): void {
  const [ourOutcome, theirOutcome] = [outcomeOf(ours, isOurAlphaOne), outcomeOf(theirs, isTheirAlphaOne)];
  if (ourOutcome.blend !== theirOutcome.blend) note('blend', blendText(ours), blendText(theirs));
  if (ourOutcome.alphaTest !== theirOutcome.alphaTest)
    note('alpha test', keptAlphas(ours.pipeline), keptAlphas(theirs.pipeline));
  note('depth test', ourOutcome.depthTest, theirOutcome.depthTest);
  // Turning the test off turns writing off too, which is one cause.
  if (ours.pipeline.depth && theirs.pipeline.depth) {
    note('depth write', onOrOff(ours.pipeline.depth.write), onOrOff(theirs.pipeline.depth.write));
    note('depth bias', String(ours.pipeline.zBias), String(theirs.pipeline.zBias));
  } else if (ourOutcome.depthTest === theirOutcome.depthTest) {
    note('depth write', onOrOff(ours.pipeline.depth?.write), onOrOff(theirs.pipeline.depth?.write));
  }
}

export function onOrOff(isOn: boolean | undefined): string {
  return isOn ? 'on' : 'off';
}

function blendText({ pipeline: { blend } }: Draw): string {
  return blendName(blend) === 'custom' ? blendFactors(blend).join(' and ') : blendName(blend);
}

function outcomeOf({ pipeline }: Draw, isAlphaOne: boolean): Record<'blend' | 'alphaTest' | 'depthTest', string> {
  const { depth } = pipeline;
  const [source, destination] = blendFactors(pipeline.blend).map((factor) =>
    isAlphaOne && factor.endsWith('src-alpha') ? (factor === 'src-alpha' ? 'one' : 'zero') : factor,
  );
  const kept = keptAlphas(pipeline);
  // A fragment of alpha 0 that would leave no trace need not be dropped.
  const hidesZero = source === 'src-alpha' && ['one', 'one-minus-src-alpha'].includes(destination) && !depth?.write;
  const keepsAll = (isAlphaOne && passesAlphaTest(pipeline, 255)) || (hidesZero && kept === 'keeps 1 to 255');
  return {
    // Both of these multiply the two colours.
    blend: source === 'dst' && destination === 'zero' ? 'zero src' : `${source} ${destination}`,
    alphaTest: keepsAll ? ALL_KEPT : kept,
    depthTest: !depth || depth.compare === 'always' ? 'off' : depth.compare,
  };
}

/** A program that projects its vertices has applied both of these itself, or not; the draw does not say. */
function compareViews(ours: Draw, theirs: Draw, note: Note): void {
  if (ours.inverseW || theirs.inverseW) return;
  const [ourRange, theirRange] = [ours, theirs].map(({ view }) => view.depthRange.map(numberText).join(' to '));
  if (ours.pipeline.depth && theirs.pipeline.depth) note('depth range', ourRange, theirRange);
  const [ourPlane, theirPlane] = [ours, theirs].map(({ view: { clipPlane } }) => {
    const length = clipPlane && Math.hypot(...clipPlane.slice(0, 3));
    return length ? `(${clipPlane.map((value) => Number((value / length).toFixed(2)) + 0).join(', ')})` : 'none';
  });
  note('clip plane', ourPlane, theirPlane);
}

function compareSampling({ ours, theirs }: LayerPair, ourDraw: Draw, note: Note): void {
  const [ourBump, theirBump] = [ours, theirs].map(
    ({ stage }) => stage.bumpMatrix?.map((value) => Number(value.toPrecision(4))).join(' ') ?? 'none',
  );
  note('bump matrix', ourBump, theirBump);
  if (ours.isPlain && theirs.isPlain) return;
  const [ourModes, theirModes] = [filterModes(ours.stage.filter), filterModes(theirs.stage.filter)];
  if (ourModes.min === ourModes.mag && theirModes.min === theirModes.mag) {
    note('texture filter', ourModes.min, theirModes.min);
  } else {
    note('minifying filter', ourModes.min, theirModes.min);
    note('magnifying filter', ourModes.mag, theirModes.mag);
  }
  if (usedLevels(ours) > 1 || usedLevels(theirs) > 1) note('mip filter', ourModes.mip, theirModes.mip);
  for (const axis of [0, 1]) {
    const [ourAddress, theirAddress] = [ours, theirs].map(({ stage }) => (axis && stage.addressV) || stage.address);
    if (ourAddress !== theirAddress && reachesEdge(ours, ourDraw, axis))
      note('texture address', ourAddress, theirAddress);
  }
}

function usedLevels({ stage: { texture, filter } }: Layer): number {
  return texture === 'offscreen' || filterModes(filter).mip === 'none' ? 1 : texture.levelCount;
}

/** Whether a filter can read past the edge of the texture, where the address mode decides. */
function reachesEdge(layer: Layer, { uvs }: Draw, axis: number): boolean {
  const { texture } = layer.stage;
  if (texture === 'offscreen') return true;
  const margin = 0.5 / levelSide(axis === 0 ? texture.width : texture.height, usedLevels(layer) - 1);
  return uvs.some((value, i) => i % 4 === layer.uvOffset + axis && (value < margin || value > 1 - margin));
}

function nameOf({ stage: { texture } }: Layer): string {
  return texture === 'offscreen' ? 'the offscreen target' : texture.name;
}

export function textureText({ texture }: Stage): string {
  if (texture === 'offscreen') return 'the offscreen target';
  return texture.name + (isPlaceholder(texture) ? '' : ` (${sizeText(texture)})`);
}

function layersText({ layers }: DrawAppearance): string {
  return layers.map(({ stage }) => textureText(stage)).join(' and ') || 'none';
}

/** Null if nothing that can be seen differs. */
function texelsText({ ours, theirs, match, isSame }: LayerPair, ourDraw: Draw, theirDraw: Draw): string | null {
  const [name, title] = [nameOf(ours), titleOfFrame(theirDraw)];
  const isByName = omits(theirDraw, theirs.operand === 'texture0' ? 'texels' : 'texels2');
  if (!match || (isByName && !isSame)) return isSame ? null : bothText(title, 'texture', name, nameOf(theirs));
  const [ourTexture, theirTexture] = [ours.stage.texture as Texture, theirs.stage.texture as Texture];
  const sizes = bothText(title, `the size of ${name}`, sizeText(ourTexture), sizeText(theirTexture));
  const isAlphaSeen = ours.isAlphaSeen && theirs.isAlphaSeen;
  if (!match.hasSameColor)
    return match.skippedLevels === 0 ? `the texels of ${name} differ` : `${sizes}, with other texels`;
  if (match.skippedLevels)
    return `${sizes}: ${title} lacks its ${match.skippedLevels === 1 ? 'largest level' : `${match.skippedLevels} largest levels`}`;
  if (isAlphaSeen && !match.hasSameAlpha) return `the alpha of ${name} differs`;
  if (omits(ourDraw, 'mipLevels') || omits(theirDraw, 'mipLevels')) return null;
  if ([ours, theirs].some(({ stage }) => filterModes(stage.filter).mip === 'none')) return null;
  if (!match.hasSameSmallerColor || (isAlphaSeen && !match.hasSameSmallerAlpha))
    return `the mip levels of ${name} differ`;
  if (ourTexture.levelCount === theirTexture.levelCount || ours.isPlain) return null;
  return bothText(title, `the mip levels of ${name}`, String(ourTexture.levelCount), String(theirTexture.levelCount));
}
