name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile default && rustup default stable
      - run: tests/run
        env:
          QUEENS_REQUIRE_SLURM: 1

  # Direct3D 12 and Metal compile the shaders in their own ways, so each must count something.
  count:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, backend: dx12, compiler: fxc }
          - { os: macos-latest, backend: metal }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      WGPU_BACKEND: ${{ matrix.backend }}
      WGPU_DX12_COMPILER: ${{ matrix.compiler }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: cargo build --locked
      - run: python benches/card.py --program target/debug/queens --device gpu --only counts

  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04-arm]
        rust: [stable]
        include:
          - os: ubuntu-latest
            rust: oldest
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        env:
          RUST: ${{ matrix.rust }}
        run: |
          if [[ $RUST == oldest ]]; then
            RUST=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          fi
          rustup toolchain install "$RUST" --profile minimal
          rustup default "$RUST"
      - run: cargo check --locked
      - run: cargo check --locked --no-default-features --lib --examples
