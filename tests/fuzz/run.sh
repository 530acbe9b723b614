#!/usr/bin/env bash
# usage: run.sh [SECONDS [PARSER]...]
# Each parser keeps its corpus, its log and any input that failed in build-sanitizers/fuzz/PARSER.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../../build-sanitizers"
export seconds=${1:-300}

fuzz() {
  mkdir -p "fuzz/$1/corpus"
  # The largest pattern or picture that Kiln accepts takes a gigabyte.
  if KILN_FUZZ="fuzz/$1" setarch -R bin/kiln-fuzz -max_total_time="$seconds" -timeout=60 -rss_limit_mb=6000 \
    -artifact_prefix="fuzz/$1/" "fuzz/$1/corpus" >"fuzz/$1/log" 2>&1; then
    echo "$1: $(tail -n 1 "fuzz/$1/log")"
  else
    echo "$1 FAILED: see $PWD/fuzz/$1/log"
    return 1
  fi
}
export -f fuzz

if (($# > 1)); then printf '%s\n' "${@:2}"; else setarch -R bin/kiln-fuzz; fi |
  xargs -P "$(nproc)" -I {} bash -c 'fuzz {}'
