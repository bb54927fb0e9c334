# shellcheck shell=bash
# `queens slurm` against a real Slurm of one node.

# The cluster sees no network but its own, and its daemons end with the first process of its namespace.
isolated=(unshare --net --uts --pid --fork --kill-child --mount-proc)
((EUID == 0)) || isolated=(sudo --non-interactive "${isolated[@]}")

build() {
    build_binary
}

install() {
    if "${isolated[@]}" true 2>/dev/null; then
        need slurmctld slurmd slurm-client munge hostname iproute2 procps
    fi
}

check() {
    if ! "${isolated[@]}" true; then
        echo "tests/run: Slurm needs Linux, and root or sudo to make namespaces" >&2
        [[ ${QUEENS_REQUIRE_SLURM:-} != 1 ]] || return 1
        return "$NOT_TESTED"
    fi
    # The jobs inherit this environment, and nothing of the caller's.
    "${isolated[@]}" env --default-signal --ignore-environment PATH=/usr/sbin:/usr/bin:/sbin:/bin LC_ALL=C \
        ${QUEENS_VECTORS:+"QUEENS_VECTORS=$QUEENS_VECTORS"} bash tests/slurm/scenario.sh "$QUEENS"
}
