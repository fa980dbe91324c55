#!/usr/bin/env bash
# For action.yml: puts the released binary on PATH or, where there is none, builds the action's own source.
set -euo pipefail

folder="$RUNNER_TEMP/grader/bin"
if ! curl -fsSL --retry 3 "$RELEASE/course-grader-installer.sh" |
    COURSE_GRADER_DOWNLOAD_URL="$RELEASE" COURSE_GRADER_UNMANAGED_INSTALL="$folder" sh; then
    echo "No binary is released for this version and system, so it is built from source."
    # From the action's own folder, so that no Cargo settings in the student's checkout apply.
    (cd "$GITHUB_ACTION_PATH" && cargo install --locked --force --path . --root "$RUNNER_TEMP/grader")
fi
echo "$folder" >> "$GITHUB_PATH"
