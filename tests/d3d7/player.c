// Plays a list of Direct3D 7 calls and saves the picture: player.exe CALLS PIXELS
// CALLS holds 32-bit words, as calls.ts writes them. PIXELS gets R, G, B, 255 for each pixel, top row first.
#define COBJMACROS
#define INITGUID
#include <d3d.h>
#include <ddraw.h>
#include <stdio.h>
#include <stdlib.h>

// As `Call` in calls.ts, which lists the words that follow each.
enum { TARGET, TEXTURE, COPY_TARGET, SET_TEXTURE, RENDER_STATE, STAGE_STATE, TRANSFORM, VIEWPORT, CLIP_PLANE, CLEAR, DRAW, END };
enum { RGBA8888, RGB888, RGB565, BUMP88 };
enum { MOST_TEXTURES = 4096 };

static const DDPIXELFORMAT FORMATS[] = {
  [RGBA8888] = {sizeof(DDPIXELFORMAT), DDPF_RGB | DDPF_ALPHAPIXELS, 0, {32}, {0xFF0000}, {0xFF00}, {0xFF}, {0xFF000000}},
  [RGB888] = {sizeof(DDPIXELFORMAT), DDPF_RGB, 0, {32}, {0xFF0000}, {0xFF00}, {0xFF}},
  [RGB565] = {sizeof(DDPIXELFORMAT), DDPF_RGB, 0, {16}, {0xF800}, {0x7E0}, {0x1F}},
  [BUMP88] = {sizeof(DDPIXELFORMAT), DDPF_BUMPDUDV, 0, {16}, {0xFF}, {0xFF00}},
};

static IDirectDraw7 *ddraw;
static IDirect3DDevice7 *device;
static IDirectDrawSurface7 *target;
// Number 0 stays null, for a stage with no texture.
static IDirectDrawSurface7 *textures[MOST_TEXTURES];
static DWORD *next;

#define CHECK(call) check(call, #call)

static void check(HRESULT result, const char *call) {
  if (SUCCEEDED(result)) return;
  fprintf(stderr, "%s failed with 0x%08lX\n", call, result);
  exit(1);
}

static DWORD *take(size_t words) {
  next += words;
  return next - words;
}

static IDirectDrawSurface7 *create_surface(DWORD width, DWORD height, DWORD levels, DWORD caps, DDPIXELFORMAT format) {
  DDSURFACEDESC2 desc = {sizeof desc, DDSD_CAPS | DDSD_WIDTH | DDSD_HEIGHT | DDSD_PIXELFORMAT, height, width};
  desc.ddpfPixelFormat = format;
  desc.ddsCaps.dwCaps = caps;
  if (levels > 1) {
    desc.dwFlags |= DDSD_MIPMAPCOUNT;
    desc.dwMipMapCount = levels;
    desc.ddsCaps.dwCaps |= DDSCAPS_MIPMAP | DDSCAPS_COMPLEX;
  }
  IDirectDrawSurface7 *surface;
  CHECK(IDirectDraw7_CreateSurface(ddraw, &desc, &surface, NULL));
  return surface;
}

static void start_target(DWORD width, DWORD height, DWORD depth_bits) {
  DDPIXELFORMAT depth = {sizeof depth, DDPF_ZBUFFER, 0, {depth_bits == 16 ? 16 : 32}, {0}, {(1 << depth_bits) - 1}};
  target = create_surface(width, height, 1, DDSCAPS_OFFSCREENPLAIN | DDSCAPS_3DDEVICE, FORMATS[RGB888]);
  CHECK(IDirectDrawSurface7_AddAttachedSurface(target, create_surface(width, height, 1, DDSCAPS_ZBUFFER, depth)));
  if (device) {
    CHECK(IDirect3DDevice7_SetRenderTarget(device, target, 0));
  } else {
    IDirect3D7 *d3d;
    CHECK(IDirectDraw7_QueryInterface(ddraw, &IID_IDirect3D7, (void **)&d3d));
    CHECK(IDirect3D7_CreateDevice(d3d, &IID_IDirect3DHALDevice, target, &device));
  }
  CHECK(IDirect3DDevice7_BeginScene(device));
}

static DDSURFACEDESC2 lock(IDirectDrawSurface7 *surface) {
  DDSURFACEDESC2 desc = {sizeof desc};
  CHECK(IDirectDrawSurface7_Lock(surface, NULL, &desc, DDLOCK_WAIT, NULL));
  return desc;
}

static BYTE *texel_at(const DDSURFACEDESC2 *desc, DWORD at) {
  DWORD x = at % desc->dwWidth, y = at / desc->dwWidth;
  return (BYTE *)desc->lpSurface + y * desc->lPitch + x * desc->ddpfPixelFormat.dwRGBBitCount / 8;
}

// From R, G, B, A bytes, all levels, largest first.
static IDirectDrawSurface7 *create_texture(DWORD width, DWORD height, DWORD levels, DWORD format, const BYTE *from) {
  IDirectDrawSurface7 *texture = create_surface(width, height, levels, DDSCAPS_TEXTURE, FORMATS[format]);
  for (IDirectDrawSurface7 *level = texture; levels > 0; levels--) {
    DDSURFACEDESC2 desc = lock(level);
    for (DWORD at = 0; at < desc.dwWidth * desc.dwHeight; at++, from += 4) {
      void *to = texel_at(&desc, at);
      if (format == BUMP88) *(WORD *)to = from[0] | from[1] << 8;
      else if (format == RGB565) *(WORD *)to = from[0] >> 3 << 11 | from[1] >> 2 << 5 | from[2] >> 3;
      else *(DWORD *)to = RGBA_MAKE(from[0], from[1], from[2], (DWORD)from[3]);
    }
    CHECK(IDirectDrawSurface7_Unlock(level, NULL));
    DDSCAPS2 caps = {DDSCAPS_TEXTURE | DDSCAPS_MIPMAP};
    if (levels > 1) CHECK(IDirectDrawSurface7_GetAttachedSurface(level, &caps, &level));
  }
  return texture;
}

static BYTE *finish_target(DDSURFACEDESC2 *desc) {
  CHECK(IDirect3DDevice7_EndScene(device));
  *desc = lock(target);
  BYTE *pixels = malloc(4 * desc->dwWidth * desc->dwHeight);
  for (DWORD at = 0; at < desc->dwWidth * desc->dwHeight; at++) {
    const BYTE *from = texel_at(desc, at);
    ((DWORD *)pixels)[at] = from[2] | from[1] << 8 | from[0] << 16 | 0xFF000000;
  }
  CHECK(IDirectDrawSurface7_Unlock(target, NULL));
  return pixels;
}

static void play(DWORD call) {
  DWORD *a;
  DDSURFACEDESC2 desc;
  switch (call) {
    case TARGET:
      a = take(3);
      start_target(a[0], a[1], a[2]);
      break;
    case TEXTURE:
      a = take(6);
      CHECK(a[0] < MOST_TEXTURES ? S_OK : E_OUTOFMEMORY);
      textures[a[0]] = create_texture(a[1], a[2], a[3], a[4], (BYTE *)take(a[5]));
      break;
    case COPY_TARGET: {
      a = take(2);
      BYTE *pixels = finish_target(&desc);
      textures[a[0]] = create_texture(desc.dwWidth, desc.dwHeight, 1, a[1], pixels);
      break;
    }
    case SET_TEXTURE:
      a = take(2);
      CHECK(IDirect3DDevice7_SetTexture(device, a[0], textures[a[1]]));
      break;
    case RENDER_STATE:
      a = take(2);
      CHECK(IDirect3DDevice7_SetRenderState(device, a[0], a[1]));
      break;
    case STAGE_STATE:
      a = take(3);
      CHECK(IDirect3DDevice7_SetTextureStageState(device, a[0], a[1], a[2]));
      break;
    case TRANSFORM:
      a = take(1);
      CHECK(IDirect3DDevice7_SetTransform(device, a[0], (D3DMATRIX *)take(16)));
      break;
    case VIEWPORT:
      CHECK(IDirect3DDevice7_SetViewport(device, (D3DVIEWPORT7 *)take(6)));
      break;
    case CLIP_PLANE:
      CHECK(IDirect3DDevice7_SetClipPlane(device, 0, (D3DVALUE *)take(4)));
      break;
    case CLEAR:
      a = take(2);
      CHECK(IDirect3DDevice7_Clear(device, 0, NULL, a[0], a[1], *(D3DVALUE *)take(1), 0));
      break;
    case DRAW: {
      a = take(4);
      DWORD *vertices = take(a[1] * a[2]);
      WORD *indices = (WORD *)take((a[3] + 1) / 2);
      CHECK(IDirect3DDevice7_DrawIndexedPrimitive(device, D3DPT_TRIANGLELIST, a[0], vertices, a[2], indices, a[3], 0));
      break;
    }
    default:
      CHECK(E_INVALIDARG);
  }
}

int main(int argc, char **argv) {
  FILE *calls = argc == 3 ? fopen(argv[1], "rb") : NULL;
  CHECK(calls ? S_OK : E_INVALIDARG);
  fseek(calls, 0, SEEK_END);
  size_t size = ftell(calls);
  rewind(calls);
  next = malloc(size);
  CHECK(fread(next, 1, size, calls) == size ? S_OK : E_FAIL);

  HWND window = CreateWindowA("static", "player", WS_POPUP, 0, 0, 64, 64, NULL, NULL, NULL, NULL);
  CHECK(DirectDrawCreateEx(NULL, (void **)&ddraw, &IID_IDirectDraw7, NULL));
  CHECK(IDirectDraw7_SetCooperativeLevel(ddraw, window, DDSCL_NORMAL));
  while (*next != END) play(*take(1));

  DDSURFACEDESC2 desc;
  BYTE *pixels = finish_target(&desc);
  FILE *out = fopen(argv[2], "wb");
  size_t count = desc.dwWidth * desc.dwHeight;
  CHECK(out && fwrite(pixels, 4, count, out) == count && fclose(out) == 0 ? S_OK : E_FAIL);
  // An orderly exit unloads the driver under Wine's drawing thread, which sometimes crashes.
  return !TerminateProcess(GetCurrentProcess(), 0);
}
