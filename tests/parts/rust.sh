# shellcheck shell=bash
# The Rust tests. The shaders run on the software adapters of Vulkan and GL.
need mesa-vulkan-drivers libvulkan1 libegl1 libgl1-mesa-dri
cargo test --locked
