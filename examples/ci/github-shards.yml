# For the staff's private repository: grades a large class on four machines.
name: Grade the class
on:
  workflow_dispatch:
permissions:
  contents: read
env:
  INSTALLER: https://github.com/OWNER/grader/releases/download/v0.1.0/course-grader-installer.sh
jobs:
  grade:
    runs-on: ubuntu-latest
    strategy:
      matrix: { shard: [1, 2, 3, 4] }
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-java@v6
        with: { distribution: temurin, java-version: 17 }
      - run: curl -fsSL "$INSTALLER" | COURSE_GRADER_UNMANAGED_INSTALL="$PWD/bin" sh
      - run: bin/grader run submissions/ --shard ${{ matrix.shard }}/4 --out shard
      - uses: actions/upload-artifact@v7
        with: { name: "shard-${{ matrix.shard }}", path: shard }
  merge:
    needs: grade
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with: { path: shards }
      - run: curl -fsSL "$INSTALLER" | COURSE_GRADER_UNMANAGED_INSTALL="$PWD/bin" sh
      - run: bin/grader merge shards/*
      - uses: actions/upload-artifact@v7
        with: { name: results, path: results }
