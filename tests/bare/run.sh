#!/usr/bin/env bash
# Tries the project on a minimal Debian 12 that has nothing but Node: the README's two commands, and an install from the
# tarball. Arguments go to `npm test`. It needs debootstrap, root or sudo, and a Node that runs on Debian 12 by itself, as
# the official builds do. The mirror, proxies, certificates and npm's settings are those of this machine.
set -euo pipefail
cd "$(dirname "$0")/../.."

sudo=$([ "$(id -u)" = 0 ] || echo sudo)
scratch=$(mktemp -d)
trap '$sudo rm -rf --one-file-system "$scratch"' EXIT
step() { printf '\n== %s\n' "$1"; }
fail() { echo "test:bare: $1" >&2 && exit 1; }
PATH=$PATH:/usr/sbin command -v debootstrap >/dev/null || fail 'install debootstrap first'

# Empty where apt knows no mirror of Debian, as on Ubuntu. debootstrap then takes its own.
mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
eval "$(apt-config shell http_proxy Acquire::http::Proxy https_proxy Acquire::https::Proxy)"
settings=()
for name in http_proxy https_proxy no_proxy HTTP_PROXY HTTPS_PROXY NO_PROXY; do
  [ -z "${!name:-}" ] || settings+=("$name=${!name}")
done

# Copies a file or folder of this machine, if there is one, to a path in the new system.
carry() {
  [ -e "$1" ] || return 0
  $sudo mkdir -p "$(dirname "$scratch/clone$2")"
  $sudo cp -RH --remove-destination "$1" "$scratch/clone$2"
}

# Runs a command in the folder /project of a system. Its mounts and processes end with it, and it sees no GPU.
inside() {
  $sudo unshare --mount --pid --fork --kill-child bash -ec '
    mount -t proc proc "$0/proc"
    for device in null zero full random urandom; do
      [ -e "$0/dev/$device" ] || touch "$0/dev/$device"
      mount --bind "/dev/$device" "$0/dev/$device"
    done
    mount -t devpts -o newinstance,ptmxmode=666 devpts "$0/dev/pts"
    ln -sf pts/ptmx "$0/dev/ptmx"
    exec chroot "$0" env --ignore-environment --chdir=/project "$@"' \
    "$scratch/$1" HOME=/root PATH=/usr/local/bin:/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive "${settings[@]}" "${@:2}"
}

step 'A minimal Debian 12, with Node'
$sudo env "${settings[@]}" debootstrap --variant=minbase bookworm "$scratch/clone" ${mirror:+"$mirror"} >"$scratch/log" 2>&1 ||
  fail "debootstrap failed: $(tail "$scratch/log")"
# As in a container's image, apt knows no package until it is updated.
$sudo find "$scratch/clone/var/lib/apt/lists" "$scratch/clone/var/cache/apt" -type f -delete
for file in /etc/hosts /etc/resolv.conf /etc/ssl/certs/ca-certificates.crt; do carry "$file" "$file"; done
carry "$(node -p process.execPath)" /usr/local/bin/node
carry "$(dirname "$(dirname "$(realpath "$(command -v npm)")")")" /usr/local/lib/node_modules/npm
$sudo ln -s ../lib/node_modules/npm/bin/npm-cli.js "$scratch/clone/usr/local/bin/npm"
$sudo ln -s ../lib/node_modules/npm/bin/npx-cli.js "$scratch/clone/usr/local/bin/npx"
carry "$(npm config get globalconfig)" /usr/local/etc/npmrc
carry "$(npm config get userconfig)" /root/.npmrc
settings+=("npm_config_registry=$(npm config get registry)")
cafile=$(npm config get cafile)
carry "$cafile" "$cafile"
if [ -n "${NODE_EXTRA_CA_CERTS:-}" ]; then
  carry "$NODE_EXTRA_CA_CERTS" /etc/ssl/extra.pem
  settings+=(NODE_EXTRA_CA_CERTS=/etc/ssl/extra.pem)
fi
$sudo mkdir "$scratch/clone/project"
# The tarball gets a system of its own, on which `npm start` has installed nothing.
$sudo cp -a "$scratch/clone" "$scratch/tarball"
git ls-files -z --cached --others --exclude-standard | tar --create --null --ignore-failed-read --files-from=- |
  $sudo tar --extract --no-same-owner --directory="$scratch/clone/project"

step 'npm start'
inside clone npm start
inside clone test -s out/noon.render.png || fail 'npm start wrote no picture'

step "npm test $*"
inside clone npm test -- "$@"

step 'An install from the tarball, with the packages that it advises'
inside clone npm pack --silent --pack-destination /tmp
$sudo cp "$scratch"/clone/tmp/fparkan-render-*.tgz "$scratch/tarball/tmp/package.tgz"
inside tarball npm install /tmp/package.tgz
render=(npx --no -- fparkan-render --demo --legacy-camera-capture node_modules/fparkan-render/captures/noon.json)
code=0
advice=$(inside tarball "${render[@]}" 2>&1) || code=$?
echo "$advice"
[ "$code" = 3 ] || fail "with no driver the exit code should be 3, and is $code"
read -ra packages <<<"${advice##*apt-get install }"
inside tarball apt-get update
inside tarball apt-get install --yes --no-install-recommends "${packages[@]}"
inside tarball "${render[@]}"
$sudo cmp "$scratch"/{clone,tarball}/project/out/noon.render.png

step 'All passed'
