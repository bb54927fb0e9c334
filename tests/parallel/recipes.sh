#!/usr/bin/env bash
# recipes.sh QUEENS: the recipes for GNU parallel in docs/clusters.md end in the right count.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
grep -m1 '^parallel ' docs/clusters.md >"$scratch/one-liner"
ln -s "$1" "$scratch/queens"
total=$(cd "$scratch" && PATH=$scratch:$PATH PARALLEL_HOME=$scratch bash one-liner 2>"$scratch/log" | tail -n 1) ||
    cat "$scratch/log" >&2
if [[ $total != 14772512 ]]; then
    echo "the GNU parallel line of docs/clusters.md gave '$total'" >&2
    exit 1
fi
