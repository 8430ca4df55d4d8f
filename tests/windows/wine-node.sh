#!/usr/bin/env bash
# Runs the Windows build of Node under Wine, with the arguments given. It needs micromamba, and Debian's wine, wine64,
# xvfb and gcc-mingw-w64-x86-64-win32. The first run takes about a minute to set up, in $WINE_NODE_HOME.
set -euo pipefail
home=${WINE_NODE_HOME:-${XDG_CACHE_HOME:-$HOME/.cache}/fparkan-render/wine-node}
mkdir -p "$home"
[ -f "$home/win64/node.exe" ] ||
  CONDA_OVERRIDE_WIN=10 micromamba create -y -q -p "$home/win64" --platform win-64 -c conda-forge nodejs=20 >&2
[ -d "$home/lavapipe" ] || micromamba create -y -q -p "$home/lavapipe" -c conda-forge mesa-lavapipe >&2
# npm installed the PNG codec for Linux alone.
codec=$(node -p "require('@napi-rs/image/package.json').version")
[ -d "$home/codec-$codec" ] ||
  npm install --silent --force --prefix "$home/codec-$codec" "@napi-rs/image-win32-x64-msvc@$codec" >&2
export NODE_PATH=Z:$home/codec-$codec/node_modules

# Wine's Vulkan needs an X display.
[ -n "${DISPLAY:-}" ] || exec xvfb-run -a bash "$0" "$@"
export WINEPREFIX=$home/prefix WINEDEBUG=-all LANG=C.UTF-8 LC_ALL=C.UTF-8
# Wine 8 cannot serve Direct3D 11 or 12 to Dawn, so Dawn falls back to Vulkan, which Wine hands to lavapipe.
export WINEDLLOVERRIDES="mscoree,mshtml=;d3d12,d3d11="
[ -d "$WINEPREFIX" ] || { wineboot -i && winecfg -v win10; } >/dev/null 2>&1
# The codec takes random bytes from a library that Windows has and Wine 8 lacks. An older function does the same.
random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
if [ ! -f "$random" ]; then
  echo 'EXPORTS ProcessPrng=advapi32.SystemFunction036' >"$home/random.def"
  x86_64-w64-mingw32-gcc -shared -o "$random" "$home/random.def"
fi
export VK_DRIVER_FILES=$home/lavapipe/share/vulkan/icd.d/lvp_icd.x86_64.json LD_LIBRARY_PATH=$home/lavapipe/lib

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
# An empty drive, for the check that writes to the root of one.
mkdir "$scratch/drive"
ln -sfn "$scratch/drive" "$WINEPREFIX/dosdevices/x:"
# Node cannot use a pipe from outside Wine for its output, so that goes through a file.
code=0
FPARKAN_EMPTY_DRIVE='X:\' wine "$home/win64/node.exe" "$@" </dev/null >"$scratch/output" 2>&1 || code=$?
wineserver -w
cat "$scratch/output"
exit $code
