# shellcheck shell=bash
# The recipes for GNU parallel in docs/clusters.md.

build() {
    build_binary
}

install() {
    need_command parallel parallel
    need_command rsync rsync
    need_command ps procps
}

check() {
    bash tests/parallel/recipes.sh "$QUEENS"
}
