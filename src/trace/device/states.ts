/**
 * `read`: the frame takes it over, or counts the values that it cannot. `idle`: it cannot change an unlit triangle
 * unless another state does. `unread`: any value but the first is counted.
 */
type Use = 'read' | 'idle' | 'unread';

/** Which partial state blocks hold it: those of pixel state, of vertex state, or both. */
type BlockMembership = 'pixel' | 'vertex' | 'both' | 'none';

type StateRow = readonly [number: number, initial: number, use: Use, blocks: BlockMembership];

const FLOAT_ONE = 0x3f800000;

/** `D3DRENDERSTATE_…` */
const RENDER_ROWS = {
  ANTIALIAS: [2, 0, 'unread', 'pixel'],
  TEXTUREPERSPECTIVE: [4, 1, 'unread', 'pixel'],
  ZENABLE: [7, 1, 'read', 'pixel'],
  FILLMODE: [8, 3, 'unread', 'pixel'],
  SHADEMODE: [9, 2, 'unread', 'both'],
  LINEPATTERN: [10, 0, 'idle', 'pixel'],
  ZWRITEENABLE: [14, 1, 'read', 'pixel'],
  ALPHATESTENABLE: [15, 0, 'read', 'pixel'],
  LASTPIXEL: [16, 1, 'idle', 'pixel'],
  SRCBLEND: [19, 2, 'read', 'pixel'],
  DESTBLEND: [20, 1, 'read', 'pixel'],
  CULLMODE: [22, 3, 'read', 'vertex'],
  ZFUNC: [23, 4, 'read', 'pixel'],
  ALPHAREF: [24, 0, 'read', 'pixel'],
  ALPHAFUNC: [25, 8, 'read', 'pixel'],
  DITHERENABLE: [26, 0, 'read', 'pixel'],
  ALPHABLENDENABLE: [27, 0, 'read', 'pixel'],
  FOGENABLE: [28, 0, 'read', 'vertex'],
  SPECULARENABLE: [29, 0, 'read', 'vertex'],
  ZVISIBLE: [30, 0, 'unread', 'none'],
  STIPPLEDALPHA: [33, 0, 'unread', 'pixel'],
  FOGCOLOR: [34, 0, 'read', 'vertex'],
  FOGTABLEMODE: [35, 0, 'read', 'vertex'],
  FOGSTART: [36, 0, 'idle', 'both'],
  FOGEND: [37, FLOAT_ONE, 'idle', 'both'],
  FOGDENSITY: [38, FLOAT_ONE, 'idle', 'both'],
  EDGEANTIALIAS: [40, 0, 'idle', 'pixel'],
  COLORKEYENABLE: [41, 0, 'read', 'pixel'],
  ZBIAS: [47, 0, 'read', 'pixel'],
  RANGEFOGENABLE: [48, 0, 'idle', 'vertex'],
  STENCILENABLE: [52, 0, 'unread', 'pixel'],
  STENCILFAIL: [53, 1, 'idle', 'pixel'],
  STENCILZFAIL: [54, 1, 'idle', 'pixel'],
  STENCILPASS: [55, 1, 'idle', 'pixel'],
  STENCILFUNC: [56, 8, 'idle', 'pixel'],
  STENCILREF: [57, 0, 'idle', 'pixel'],
  STENCILMASK: [58, -1, 'idle', 'pixel'],
  STENCILWRITEMASK: [59, -1, 'idle', 'pixel'],
  TEXTUREFACTOR: [60, -1, 'read', 'pixel'],
  WRAP0: [128, 0, 'unread', 'pixel'],
  WRAP1: [129, 0, 'unread', 'pixel'],
  WRAP2: [130, 0, 'unread', 'pixel'],
  WRAP3: [131, 0, 'unread', 'pixel'],
  WRAP4: [132, 0, 'unread', 'pixel'],
  WRAP5: [133, 0, 'unread', 'pixel'],
  WRAP6: [134, 0, 'unread', 'pixel'],
  WRAP7: [135, 0, 'unread', 'pixel'],
  CLIPPING: [136, 1, 'read', 'vertex'],
  LIGHTING: [137, 1, 'read', 'vertex'],
  EXTENTS: [138, 0, 'idle', 'vertex'],
  AMBIENT: [139, 0, 'idle', 'vertex'],
  FOGVERTEXMODE: [140, 0, 'read', 'vertex'],
  COLORVERTEX: [141, 1, 'idle', 'vertex'],
  LOCALVIEWER: [142, 1, 'idle', 'vertex'],
  NORMALIZENORMALS: [143, 0, 'idle', 'vertex'],
  COLORKEYBLENDENABLE: [144, 0, 'read', 'pixel'],
  DIFFUSEMATERIALSOURCE: [145, 1, 'idle', 'vertex'],
  SPECULARMATERIALSOURCE: [146, 2, 'idle', 'vertex'],
  AMBIENTMATERIALSOURCE: [147, 0, 'idle', 'vertex'],
  EMISSIVEMATERIALSOURCE: [148, 0, 'idle', 'vertex'],
  VERTEXBLEND: [151, 0, 'unread', 'vertex'],
  CLIPPLANEENABLE: [152, 0, 'read', 'vertex'],
} as const satisfies Record<string, StateRow>;

/** `D3DTSS_…`. The operations and the set of coordinates start otherwise in each stage: see `initialStage`. */
const STAGE_ROWS = {
  COLOROP: [1, 1, 'read', 'pixel'],
  COLORARG1: [2, 2, 'read', 'pixel'],
  COLORARG2: [3, 1, 'read', 'pixel'],
  ALPHAOP: [4, 1, 'read', 'pixel'],
  ALPHAARG1: [5, 2, 'read', 'pixel'],
  ALPHAARG2: [6, 1, 'read', 'pixel'],
  BUMPENVMAT00: [7, 0, 'read', 'pixel'],
  BUMPENVMAT01: [8, 0, 'read', 'pixel'],
  BUMPENVMAT10: [9, 0, 'read', 'pixel'],
  BUMPENVMAT11: [10, 0, 'read', 'pixel'],
  TEXCOORDINDEX: [11, 0, 'read', 'both'],
  ADDRESS: [12, 1, 'idle', 'pixel'],
  ADDRESSU: [13, 1, 'read', 'pixel'],
  ADDRESSV: [14, 1, 'read', 'pixel'],
  BORDERCOLOR: [15, 0, 'idle', 'pixel'],
  MAGFILTER: [16, 1, 'read', 'pixel'],
  MINFILTER: [17, 1, 'read', 'pixel'],
  MIPFILTER: [18, 1, 'read', 'pixel'],
  MIPMAPLODBIAS: [19, 0, 'unread', 'pixel'],
  MAXMIPLEVEL: [20, 0, 'unread', 'pixel'],
  MAXANISOTROPY: [21, 1, 'idle', 'pixel'],
  BUMPENVLSCALE: [22, 0, 'idle', 'pixel'],
  BUMPENVLOFFSET: [23, 0, 'idle', 'pixel'],
  TEXTURETRANSFORMFLAGS: [24, 0, 'unread', 'both'],
} as const satisfies Record<string, StateRow>;

export interface StateInfo {
  readonly name: string;
  readonly initial: number;
  readonly use: Use;
  readonly blocks: BlockMembership;
}

/** With an entry for every number up to the last, so that states which Direct3D 7 lacks are kept and counted too. */
function tableOf(rows: Readonly<Record<string, StateRow>>, noun: string): StateInfo[] {
  const known = new Map(
    Object.entries(rows).map(([name, [number, initial, use, blocks]]) => [number, { name, initial, use, blocks }]),
  );
  return Array.from({ length: Math.max(...known.keys()) + 1 }, (_, number): StateInfo => {
    const name = number === OTHER_STATE ? `an unknown ${noun}` : `${noun} ${number}`;
    return known.get(number) ?? { name, initial: 0, use: 'unread', blocks: 'none' };
  });
}

function numbersOf<Name extends string>(rows: Readonly<Record<Name, StateRow>>): Readonly<Record<Name, number>> {
  const numbers = Object.entries<StateRow>(rows).map(([name, [number]]) => [name, number]);
  return Object.fromEntries(numbers);
}

/** No state has this number. It is 1 once any that lies past the end of a table has been set, to any value. */
export const OTHER_STATE = 0;
export const RENDER_STATES = tableOf(RENDER_ROWS, 'render state');
export const STAGE_STATES = tableOf(STAGE_ROWS, 'stage state');
export const Render = numbersOf(RENDER_ROWS);
export const StageState = numbersOf(STAGE_ROWS);
export const STAGE_COUNT = 8;

/** `D3DTOP_…` */
export const TextureOp = {
  Disable: 1,
  First: 2,
  Second: 3,
  Product: 4,
  TwiceProduct: 5,
  Sum: 7,
  MixByDiffuseAlpha: 12,
  MixByTextureAlpha: 13,
  MixByFactorAlpha: 14,
  MixByCurrentAlpha: 16,
  Bump: 22,
} as const;

/** The values of one table, by state number, as signed 32-bit integers. */
export type StateValues = readonly number[];

export const INITIAL_RENDER: StateValues = RENDER_STATES.map(({ initial }) => initial);

export function initialStage(stage: number): StateValues {
  const values = STAGE_STATES.map(({ initial }) => initial);
  values[StageState.TEXCOORDINDEX] = stage;
  if (stage === 0) values[StageState.COLOROP] = TextureOp.Product;
  if (stage === 0) values[StageState.ALPHAOP] = TextureOp.First;
  return values;
}

export function floatOfBits(bits: number): number {
  return new Float32Array(Int32Array.of(bits).buffer)[0];
}
