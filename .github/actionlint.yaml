paths:
  # `dist generate` writes this workflow.
  .github/workflows/release.yml:
    ignore:
      - "shellcheck reported issue in this script: SC(2086:info|2129:style)"
      # GitHub takes `$/` for the workflow's own repository, which actionlint does not know yet.
      - 'reusable workflow call "\$/.github/workflows/smoke.yml"'
