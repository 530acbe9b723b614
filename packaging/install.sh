#!/usr/bin/env bash
# usage: install.sh GROUP...
# On Debian, installs the packages of those groups in packages.txt that are missing. Elsewhere, or without root, it
# prints the command that would, and still succeeds: the software may come from somewhere else.
set -euo pipefail
table=$(dirname "${BASH_SOURCE[0]}")/packages.txt

ID=unknown
ID_LIKE=
release=${KILN_OS_RELEASE:-/etc/os-release}
# shellcheck source=/dev/null
[[ ! -r $release ]] || source "$release"

case " $ID $ID_LIKE " in
  *" debian "* | *" ubuntu "*)
    column=2
    installer=(apt-get install --no-install-recommends)
    is_installed() { dpkg-query -W -f '${db:Status-Status}\n' "$1" | grep -x installed; }
    ;;
  *" arch "*)
    column=3
    installer=(pacman -S --needed)
    is_installed() { pacman -T "$1"; }
    ;;
  *" fedora "*)
    column=4
    installer=(dnf install)
    is_installed() { rpm -q --whatprovides "$1"; }
    ;;
  *)
    echo "Kiln has no package names for $ID. $table lists what it needs, in the groups: $*" >&2
    exit 0
    ;;
esac

missing=()
unpackaged=()
for group in "$@"; do
  while read -r package; do
    if [[ $package == !* ]]; then
      unpackaged+=("${package#!}")
    elif [[ " - ${missing[*]} " != *" $package "* ]] && ! is_installed "$package" &>/dev/null; then
      missing+=("$package")
    fi
  done < <(awk -v group="$group" -v column="$column" '$1 == group { print $column }' "$table")
done

((${#unpackaged[@]} == 0)) || echo "Kiln also needs these, which $ID does not package: ${unpackaged[*]}" >&2
((${#missing[@]} > 0)) || exit 0

as_root=()
((EUID == 0)) || as_root=(sudo)
if [[ $ID != debian ]] || ! command -v "${as_root[0]:-apt-get}" >/dev/null; then
  printf 'Some packages that Kiln needs are missing. This installs them:\n\n    sudo %s\n\n' \
    "${installer[*]} ${missing[*]}" >&2
  exit 0
fi
echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}" >&2
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive "${installer[@]}" -y -qq "${missing[@]}"
