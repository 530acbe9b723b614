#!/usr/bin/env bash
# usage: roots.sh [SUITE]...
# For each of Debian's suites, by default bookworm, trixie and sid, makes two bare roots. In one, an ordinary user trains
# with the packages in build/. In the other, that user clones the last commit and runs the README's two commands.
# It needs root. The roots, their logs and a compiler cache for each suite are kept in $KILN_ROOTS.
set -euo pipefail
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=${KILN_ROOTS:-/var/tmp/kiln-roots}
version=$("$checkout/build/bin/kiln-cli" --version | cut -d ' ' -f 2)
# shellcheck disable=SC2016 # The field is apt's.
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
[[ -n $mirror ]] || { echo "This machine has no apt source for Debian itself; run apt-get update." >&2; exit 1; }

# inside ROOT USER COMMAND. It pivots, since Chromium's sandbox does not start in a chroot. Whatever the command leaves
# running ends with it, and so do the mounts.
inside() {
  # shellcheck disable=SC2016 # The inner shell expands its own arguments.
  unshare --mount --pid --fork --kill-child bash -ec '
    mount --bind "$1" "$1"
    cd "$1"
    mount -t proc proc proc
    mount --rbind /dev dev
    mount --rbind /sys sys
    mount --bind "$1/../cache" home/user/.cache
    pivot_root . mnt
    hash -r
    umount -l /mnt
    env -i DISPLAY="$DISPLAY" LANG=C.UTF-8 /sbin/runuser -l -w DISPLAY,LANG "$2" -c "$3"' inside "$@"
}

# make_root SUITE ROOT
make_root() {
  rm -rf --one-file-system "$2"
  debootstrap --variant=minbase --cache-dir="$work/$1/debs" "$1" "$2" "$mirror"
  apt-config dump Acquire::http Acquire::Check-Valid-Until Acquire::Check-Date >"$2/etc/apt/apt.conf.d/90host"
  chroot "$2" useradd --create-home --shell /bin/bash --uid 1000 user
  install -d -o 1000 -g 1000 "$2/home/user/.cache" "$work/$1/cache"
}

# wait_for SECONDS PID COMMAND...: until the command succeeds, while the process lives.
wait_for() {
  local end=$((SECONDS + $1))
  until "${@:3}" &>/dev/null; do
    kill -0 "$2"
    ((SECONDS < end)) || { echo "Gave up waiting for: ${*:3}"; return 1; }
    sleep 1
  done
}

# trains_in_window ROOT COMMAND. The command opens the window on an experiment, and F5 must solve it.
trains_in_window() {
  inside "$1" user "$2" &
  local program=$!
  wait_for 5400 "$program" xdotool search --onlyvisible --class kiln
  sleep 3
  xdotool search --onlyvisible --class kiln windowfocus --sync key F5
  wait_for 300 "$program" grep -r --include=summary.json '"solved"' "$1/home/user"
  xdotool key ctrl+q
  wait "$program"
}

# trains_without_window ROOT PREFIX, on the CPU and, once it has a driver, through Vulkan.
trains_without_window() {
  inside "$1" user "$2/bin/kiln-cli train logic_picture --device cpu --out cpu"
  inside "$1" root "apt-get update && apt-get install -y --no-install-recommends mesa-vulkan-drivers"
  inside "$1" user "$2/bin/kiln-cli train logic_picture --device vulkan --out vulkan"
}

# try_packages SUITE. The .deb is for the suite that it was made on, and the archive for any.
try_packages() {
  local root=$work/$1/packages prefix
  make_root "$1" "$root"
  if [[ $1 == "$(. /etc/os-release && echo "$VERSION_CODENAME")" ]]; then
    cp "$checkout/build/kiln_${version}_amd64.deb" "$root/tmp/kiln.deb"
    inside "$root" root "apt-get update && apt-get install -y --no-install-recommends /tmp/kiln.deb"
    prefix=/usr
  else
    cp "$checkout/build/kiln-$version-linux-x86_64.tar.gz" "$root/tmp/kiln.tar.gz"
    inside "$root" user "mkdir 'any folder' && tar -xf /tmp/kiln.tar.gz -C 'any folder'"
    prefix="'any folder/kiln-$version-linux-x86_64'"
  fi
  trains_in_window "$root" "$prefix/bin/kiln $prefix/share/kiln/experiments/logic_picture.toml"
  trains_without_window "$root" "$prefix"
}

# try_clone SUITE
try_clone() {
  local root=$work/$1/clone
  make_root "$1" "$root"
  inside "$root" root "apt-get update && apt-get install -y --no-install-recommends git sudo"
  echo 'user ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/user"
  git -c safe.directory="$checkout" -C "$checkout" bundle create "$root/tmp/kiln.bundle" HEAD
  inside "$root" user "git clone /tmp/kiln.bundle kiln"
  trains_in_window "$root" "cd kiln && ./dev run experiments/logic_picture.toml"
  inside "$root" user "cd kiln && ./dev test"
}

# Each trial runs as a program of its own, so that its first failure ends it, with a display of its own.
if [[ ${1:-} == try_* ]]; then
  trap 'jobs -p | xargs -r kill -KILL' EXIT
  "$@"
  exit
fi
(($# > 0)) || set -- bookworm trixie sid
status=0
for suite in "$@"; do
  mkdir -p "$work/$suite/debs"
  for trial in packages clone; do
    log=$work/$suite/$trial.log
    if xvfb-run -a -s '-screen 0 1280x800x24 -ac' "$0" "try_$trial" "$suite" &>"$log"; then
      echo "$suite, $trial: passed"
    else
      echo "$suite, $trial: FAILED; see $log"
      status=1
    fi
  done
done
exit "$status"
