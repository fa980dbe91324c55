# The release workflow calls this once the binaries are built.
name: Try each binary
on:
  workflow_call:
    inputs:
      plan: { required: true, type: string }
permissions:
  contents: read
jobs:
  smoke:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run: { shell: bash }
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-java@v6
        with: { distribution: temurin, java-version: 17 }
      - uses: actions/download-artifact@v8
        with: { name: "artifacts-build-local-${{ matrix.target }}", path: release }
      - working-directory: release
        run: |
          if [ "$RUNNER_OS" = Windows ]; then
            unzip course-grader-*.zip
          else
            tar -xzf course-grader-*.tar.gz --strip-components=1
          fi
      - run: .ci/smoke "$PWD/release/grader"
