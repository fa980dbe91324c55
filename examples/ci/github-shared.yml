# .github/workflows/grade.yml in a repository that holds rubrics/ and submissions/.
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
        with: { fetch-depth: 0, persist-credentials: false }
      - uses: actions/setup-java@v6
        with: { distribution: temurin, java-version: 17 }
      - uses: OWNER/grader@v0.1.0 # the grader's action
        with:
          path: submissions
          changed-since: origin/${{ github.base_ref }}
          min-score: 15
