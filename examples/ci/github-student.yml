# .github/workflows/grade.yml in each student's repository. Replace the pack's address and its hash.
name: Grade
on:
  pull_request:
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - uses: actions/setup-java@v6
        with: { distribution: temurin, java-version: 17 }
      - name: Fetch the pinned pack
        env:
          PACK_URL: https://example.edu/cs1/sudoku.pack
          PACK_SHA256: REPLACE
        run: |
          curl -fsSL -o "$RUNNER_TEMP/work.pack" "$PACK_URL"
          echo "$PACK_SHA256  $RUNNER_TEMP/work.pack" | sha256sum --check
      - uses: OWNER/grader@v0.1.0 # the grader's action
        with:
          rubric: ${{ runner.temp }}/work.pack
