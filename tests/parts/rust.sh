# shellcheck shell=bash
# The Rust tests. The shaders run on the software adapters of Vulkan and GL.

build() {
    cargo test --locked --quiet --no-run
}

install() {
    need mesa-vulkan-drivers libvulkan1 libegl1 libgl1-mesa-dri
    # The docs audit a journal in Python.
    need_command python3 python3
}

check() {
    # Without this variable Mesa complains each time that it loads.
    XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-/nonexistent} cargo test --locked --no-fail-fast
}
