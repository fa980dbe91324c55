name: grader
description: Grade programming assignments against a pack or rubric, with annotations and a summary
inputs:
  path:
    description: The submission's folder or, with changed-since, the submissions' folder
    default: .
  rubric:
    description: The pack or rubric file. Without it or changed-since, one in the student's own repository is used
    default: ""
  changed-since:
    description: Grade the submissions that differ from this commit, by that commit's rubrics
    default: ""
  min-score:
    description: Fail the step if a score is below this
    default: ""
outputs:
  score:
    description: The score or, of several, the lowest. Empty if any work is ungraded
    value: ${{ steps.grade.outputs.score }}
  max:
    description: What that score is out of
    value: ${{ steps.grade.outputs.max }}
  count:
    description: How many submissions were graded
    value: ${{ steps.grade.outputs.count }}
runs:
  using: composite
  steps:
    - name: Get the grader
      shell: bash
      env:
        RELEASE: ${{ github.server_url }}/${{ github.action_repository }}/releases/download/${{ github.action_ref }}
      run: '"$GITHUB_ACTION_PATH/.github/install.sh"'
    - name: Grade
      id: grade
      shell: bash
      env:
        WORK: ${{ inputs.path }}
        RUBRIC: ${{ inputs.rubric }}
        BASE: ${{ inputs.changed-since }}
        MIN_SCORE: ${{ inputs.min-score }}
      run: |
        if [ -z "$RUBRIC$BASE" ]; then
          echo "::warning::Neither rubric nor changed-since is set, so the rubric comes from the work that is being graded."
        fi
        command=(check)
        if [ -n "$BASE" ]; then command=(run "--changed-since=$BASE" "--out=$RUNNER_TEMP/results"); fi
        grader "${command[@]}" --format github ${RUBRIC:+"--rubric=$RUBRIC"} ${MIN_SCORE:+"--min-score=$MIN_SCORE"} -- "$WORK"
