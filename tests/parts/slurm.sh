# shellcheck shell=bash
# Shards under GNU parallel, then `queens slurm` against a real Slurm of one node.
need_command parallel parallel
need_binary

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
grep -m1 '^parallel ' docs/clusters.md >"$scratch/one-liner"
ln -s "$QUEENS" "$scratch/queens"
total=$(cd "$scratch" && PATH=$scratch:$PATH PARALLEL_HOME=$scratch bash one-liner 2>"$scratch/log" | tail -n 1) ||
    cat "$scratch/log" >&2
if [[ $total != 14772512 ]]; then
    echo "tests/run: the GNU parallel line of docs/clusters.md gave '$total'" >&2
    exit 1
fi

# The cluster sees no network but its own, and its daemons end with the first process of its namespace.
isolated=(unshare --net --uts --pid --fork --kill-child --mount-proc)
((EUID == 0)) || isolated=(sudo --non-interactive "${isolated[@]}")
if ! reason=$("${isolated[@]}" true 2>&1); then
    echo "tests/run: ********** SLURM WAS NOT TESTED **********" >&2
    echo "tests/run: it needs Linux, and root or sudo to make namespaces: $reason" >&2
    [[ ${QUEENS_REQUIRE_SLURM:-} != 1 ]] || exit 1
    exit 0
fi
need slurmctld slurmd slurm-client munge iproute2 procps
"${isolated[@]}" bash tests/slurm/scenario.sh "$QUEENS"
