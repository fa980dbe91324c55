name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl, name: grader-Linux-X64 }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, name: grader-Linux-ARM64 }
          - { os: macos-latest, target: aarch64-apple-darwin, name: grader-macOS-ARM64 }
          - { os: macos-latest, target: x86_64-apple-darwin, name: grader-macOS-X64 }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, name: grader-Windows-X64.exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run: { shell: bash }
    env:
      TARGET: ${{ matrix.target }}
      NAME: ${{ matrix.name }}
      # Students' machines have no C runtime to spare.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-java@v6
        with: { distribution: temurin, java-version: 17 }
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y musl-tools
      - name: Build
        run: |
          rustup target add "$TARGET"
          cargo build --release --locked --target "$TARGET"
          cp "target/$TARGET/release/grader$([ "$RUNNER_OS" = Windows ] && echo .exe)" "$NAME"
      - run: .ci/smoke "$PWD/$NAME"
      - uses: actions/upload-artifact@v7
        with: { name: "${{ matrix.name }}", path: "${{ matrix.name }}" }
  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with: { merge-multiple: true }
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum grader-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes grader-* SHA256SUMS
