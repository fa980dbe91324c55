#!/usr/bin/env bash
# For action.yml: puts the released binary on PATH or, where there is none, builds the action's own source.
set -euo pipefail

folder="$RUNNER_TEMP/grader/bin"
ending=""
if [ "$RUNNER_OS" = Windows ]; then ending=.exe; fi
mkdir -p "$folder"
if curl -fsSL --retry 3 -o "$folder/grader$ending" "$RELEASE/grader-$RUNNER_OS-$RUNNER_ARCH$ending"; then
    chmod +x "$folder/grader$ending"
else
    echo "No binary is released for this version and system, so it is built from source."
    # From the action's own folder, so that no Cargo settings in the student's checkout apply.
    (cd "$GITHUB_ACTION_PATH" && cargo install --locked --force --path . --root "$RUNNER_TEMP/grader")
fi
echo "$folder" >> "$GITHUB_PATH"
