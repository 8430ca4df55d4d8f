/** The calls of Direct3D 7: state, clears, vertex buffers and draws. */

import { checkLimit } from '../../core/limits.ts';
import { clamp, type Mat4 } from '../../core/math.ts';
import { levelSide } from '../../frame/texture.ts';
import { sameSize } from '../../image/picture.ts';
import { type Call, type CallValue, listOf, numberOf, structOf, wordOf } from '../stream/values.ts';
import { copyLevel } from './copy-calls.ts';
import { Device } from './device.ts';
import {
  colorOf,
  countFromNowOn,
  countUnsupported,
  type Handler,
  intersection,
  learnSize,
  type Machine,
  rectOf,
  rectWithSides,
  surfaceOf,
  UNKNOWN_OBJECT,
} from './machine.ts';
import { type DirectDrawSurface, lost } from './surface.ts';
import { LOCK_READ_ONLY } from './surface-calls.ts';
import { geometryOf, VertexBuffer, type VertexSource } from './vertices.ts';

const ClearFlag = { Color: 1, Depth: 2 } as const;

type DeviceHandler = (device: Device, args: readonly CallValue[], machine: Machine, call: Call) => void;

const METHODS: Readonly<Record<string, DeviceHandler>> = {
  SetRenderState: (device, args) => device.setRenderState(wordOf(args[1]), wordOf(args[2])),
  SetTextureStageState: (device, args) => device.setStageState(wordOf(args[1]), wordOf(args[2]), wordOf(args[3])),
  SetTransform: (device, args) => device.setTransform(wordOf(args[1]), matrixOf(args[2])),
  MultiplyTransform(device, args, machine) {
    // It is not known whether a block stores the product, the factor or nothing.
    if (device.hasOpenBlock) countFromNowOn(machine, 'MultiplyTransform inside a state block');
    device.multiplyTransform(wordOf(args[1]), matrixOf(args[2]));
  },
  SetClipPlane: (device, args) => device.setClipPlane(wordOf(args[1]), listOf(args[2]).map(numberOf)),
  SetViewport(device, args) {
    const data = structOf(args[1]);
    const rect = [data.word('dwX'), data.word('dwY'), data.word('dwWidth'), data.word('dwHeight')] as const;
    const [near, far] = [data.number('dvMinZ'), data.number('dvMaxZ')];
    const [minZ, maxZ] = [depthOf(near), depthOf(far)];
    device.setViewport({ rect, minZ, maxZ, isDepthClamped: minZ !== near || maxZ !== far });
  },
  SetTexture(device, args, machine) {
    const texture = numberOf(args[2]) === 0 ? null : (surfaceOf(machine, args[2]) ?? UNKNOWN_TEXTURE);
    device.setTexture(wordOf(args[1]), texture);
  },
  SetRenderTarget(device, args, machine) {
    device.target = surfaceOf(machine, args[1]);
  },

  BeginStateBlock: (device) => device.beginBlock(),
  EndStateBlock(device, args, machine) {
    device.endBlock(numberOf(args[1]));
    checkBlockCount(device, machine);
  },
  CreateStateBlock(device, args, machine) {
    device.createBlock(wordOf(args[1]), numberOf(args[2]));
    checkBlockCount(device, machine);
  },
  CaptureStateBlock: (device, args) => device.captureBlock(numberOf(args[1])),
  DeleteStateBlock: (device, args) => device.deleteBlock(numberOf(args[1])),
  ApplyStateBlock(device, args, machine) {
    if (!device.applyBlock(numberOf(args[1]))) countFromNowOn(machine, 'a state block that was never recorded');
  },

  EndScene(_device, _args, { frame }) {
    frame.isSceneEnded = true;
  },
  Clear: clear,
  Load: load,
  DrawPrimitive: drawing('memory', false),
  DrawIndexedPrimitive: drawing('memory', true),
  DrawPrimitiveStrided: drawing('strided', false),
  DrawIndexedPrimitiveStrided: drawing('strided', true),
  DrawPrimitiveVB: drawing('buffer', false),
  DrawIndexedPrimitiveVB: drawing('buffer', true),
};

const UNKNOWN_TEXTURE = { snapshot: () => lost('the recording does not show where it came from') };

function onDevice(handle: DeviceHandler): Handler {
  return (machine, call) => {
    const device = machine.objects.get(numberOf(call.args[0]), Device);
    if (device) handle(device, call.args, machine, call);
    else countUnsupported(machine, 'a call to a device that the recording does not make');
  };
}

function onBuffer(handle: (machine: Machine, buffer: VertexBuffer, args: readonly CallValue[]) => void): Handler {
  return (machine, { args }) => {
    const buffer = machine.objects.get(numberOf(args[0]), VertexBuffer);
    if (buffer) handle(machine, buffer, args);
    else countFromNowOn(machine, UNKNOWN_OBJECT);
  };
}

const processVertices = onBuffer((_, buffer) => buffer.lose('apitrace does not record what ProcessVertices makes'));

export const DEVICE_CALLS: Readonly<Record<string, Handler>> = {
  ...Object.fromEntries(
    Object.entries(METHODS).map(([name, handle]) => [`IDirect3DDevice7::${name}`, onDevice(handle)]),
  ),
  'IDirect3D7::CreateDevice'(machine, call) {
    machine.hasDevice = true;
    machine.objects.bind(numberOf(call.args[3]), new Device(surfaceOf(machine, call.args[2])), call);
  },
  'IDirect3D7::CreateVertexBuffer'({ objects }, call) {
    const description = structOf(call.args[1]);
    const buffer = new VertexBuffer(description.word('dwFVF'), description.word('dwNumVertices'));
    objects.bind(numberOf(call.args[2]), buffer, call);
  },
  'IDirect3DVertexBuffer7::Lock': onBuffer(({ locks }, buffer, [, flags, address]) =>
    locks.open(buffer, {
      address: numberOf(address),
      write: (bytes) => buffer.write(bytes),
      // Some builds of apitrace record a buffer that is only read, and some do not.
      lose() {
        if (!(wordOf(flags) & LOCK_READ_ONLY)) buffer.lose('the recording lacks what was written to their buffer');
      },
    }),
  ),
  'IDirect3DVertexBuffer7::Unlock': onBuffer(({ locks }, buffer) => locks.close(buffer)),
  'IDirect3DVertexBuffer7::ProcessVertices': processVertices,
  'IDirect3DVertexBuffer7::ProcessVerticesStrided': processVertices,
};

/** A copy of this is made for 16 doubles at once, where an array that grows is made three times. */
const FRACTIONS: Mat4 = Array.from({ length: 16 }, () => 0.5);

/** The members are `_11` to `_44`, in that order. */
function matrixOf(value: CallValue): Mat4 {
  const { values } = structOf(value);
  const matrix = FRACTIONS.slice();
  for (let i = 0; i < 16; i++) matrix[i] = numberOf(values[i]) + 0;
  return matrix;
}

function depthOf(value: CallValue): number {
  return clamp(numberOf(value) || 0, 0, 1);
}

function checkBlockCount(device: Device, { fileName }: Machine): void {
  checkLimit('recordingStateBlocks', device.blockCount, `${fileName}: the number of state blocks`);
}

/** Null if it is not known. A screen of unknown size is taken to reach as far as the viewports on it. */
function targetOf({ target, viewport }: Device, machine: Machine): DirectDrawSurface | null {
  if (target?.width === 0) learnSize(machine, target, machine.display);
  if (target && (target.width === 0 || target.isSizeAssumed)) {
    const [x, y, width, height] = viewport.rect;
    learnSize(machine, target, {
      width: Math.max(target.width, x + width),
      height: Math.max(target.height, y + height),
    });
    target.isSizeAssumed = true;
  }
  return target?.width && target.height ? target : null;
}

function drawing(source: VertexSource, isIndexed: boolean): DeviceHandler {
  return (device, args, machine, call) => {
    const { objects, frame, fileName } = machine;
    const buffer = source === 'buffer' ? objects.get(numberOf(args[2]), VertexBuffer) : null;
    const geometry = geometryOf(call, source, isIndexed, buffer, fileName);
    const target = targetOf(device, machine);
    if (target) frame.add(target, { kind: 'draw', call: call.number, state: device.snapshot(), geometry });
    else frame.omissions.add({ counter: 'recording_draw_skipped', cause: 'their render target is not known' });
  };
}

function clear(device: Device, args: readonly CallValue[], machine: Machine, call: Call): void {
  const target = targetOf(device, machine);
  if (!target) {
    countUnsupported(machine, 'a clear of a render target that is not known');
    return;
  }
  const [, count, rects, flags, color, depth] = args;
  const effect = {
    ...(wordOf(flags) & ClearFlag.Color && { color: colorOf(wordOf(color)).slice(0, 3) }),
    ...(wordOf(flags) & ClearFlag.Depth && { depth: depthOf(depth) }),
  };
  // Only a null pointer means all. A list with a count of 0 clears nothing.
  const listed = listOf(rects).slice(0, wordOf(count));
  for (const area of rects ? listed.map((each) => rectWithSides(each, ['x1', 'y1', 'x2', 'y2'])) : [target.rect]) {
    const rect = intersection(intersection(area, device.viewport.rect), target.rect);
    machine.frame.add(target, { kind: 'clear', call: call.number, rect, ...effect });
  }
}

/** Copies every level that the destination has. A smaller destination starts at the source's level of its size. */
function load(_: Device, [, destination, point, origin, rect]: readonly CallValue[], machine: Machine): void {
  const [surface, source] = [surfaceOf(machine, destination), surfaceOf(machine, origin)];
  if (!source) surface?.replace(UNKNOWN_TEXTURE.snapshot());
  if (!surface || !source) return;
  const [x, y, width, height] = rectOf(rect, source);
  const [toX, toY] = ['x', 'y'].map((name) => structOf(point).number(name) | 0);
  const sources = source.levels;
  const first = sources.findIndex((level) => sameSize(level, surface));
  const skipped = Math.max(0, first);
  for (const [i, level] of surface.levels.slice(0, sources.length - skipped).entries()) {
    const shift = i + skipped;
    const size = [levelSide(width, shift), levelSide(height, shift)] as const;
    copyLevel(machine, level, [toX >> shift, toY >> shift, ...size], sources[shift], [x >> shift, y >> shift, ...size]);
  }
  if (source.hasColorKey) surface.setColorKey(true);
  if (surface.palette && source.palette) surface.palette.entries = source.palette.entries;
  surface.palette ??= source.palette;
}
