# Tests on the three systems. On a tag such as v0.2.0 it also builds the archives, tries each, and drafts a release.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # The `rust-version` of Cargo.toml.
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, command: .ci/run }
          - { runner: windows-2025, command: cargo test --locked }
          - { runner: macos-15, command: cargo test --locked }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
      - run: ${{ matrix.command }}

  build:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        # A Linux build needs a C library as new as its builder's, so that is an old one.
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-22.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-22.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15 }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-gnu, runner: ubuntu-24.04 }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      CARGO_PROFILE_RELEASE_STRIP: symbols
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - if: contains(matrix.target, 'windows')
        run: |
          .ci/windows build --release --locked
          cp "target/cross/$TARGET/release/blockcam.exe" .
      - if: ${{ !contains(matrix.target, 'windows') }}
        run: |
          cargo build --release --locked --target "$TARGET"
          cp "target/$TARGET/release/blockcam" .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: blockcam*
          if-no-files-found: error

  pack:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: actions/download-artifact@v5
        with:
          pattern: "*64-*"
          path: programs
      - run: |
          native=programs/x86_64-unknown-linux-gnu/blockcam
          chmod +x "$native"
          if [[ $("$native" --version) != "blockcam ${GITHUB_REF_NAME#v}" ]]; then
            echo "::error::$GITHUB_REF_NAME is not the version in Cargo.toml"
            exit 1
          fi
          for program in programs/*/blockcam*; do
            .ci/archive "$(basename "$(dirname "$program")")" "$program" "$native"
          done
      - uses: actions/upload-artifact@v4
        with:
          name: archives
          path: target/dist

  try:
    needs: pack
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-22.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-22.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-gnu, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: archives
      - run: |
          name=blockcam-${GITHUB_REF_NAME#v}-$TARGET
          if [[ $TARGET == *windows* ]]; then unzip -q "$name.zip" -d "$name"; else tar -xzf "$name.tar.gz"; fi
          "$name/blockcam" render samples/world --look game -o view.png
          "$name/blockcam" map view.png --into samples/world

  release:
    needs: [test, try]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: archives
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes blockcam-*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
