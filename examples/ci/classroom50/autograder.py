"""Classroom 50's entry point. The grader's Linux binary and one pack lie beside it."""

import subprocess
import sys
from pathlib import Path

here: Path = Path(__file__).parent
(here / "grader").chmod(0o755)
pack: Path = next(here.glob("*.pack"))
command: list[str] = [str(here / "grader"), "check", "--rubric", str(pack), "--min-score", "0"]
# The release's page shows the feedback only if it is in release-body.md.
outputs: dict[str, str] = {"result.json": "classroom50", "release-body.md": "markdown"}

# The student's repository may have files or links of these names.
for name in outputs:
    Path(name).unlink(missing_ok=True)

reports: dict[str, bytes] = {}
for name, report_format in outputs.items():
    # The second run answers from the cache.
    graded = subprocess.run([*command, "--format", report_format], stdout=subprocess.PIPE, check=False)
    if graded.returncode != 0:
        sys.exit(graded.returncode)
    reports[name] = graded.stdout

for name, report in reports.items():
    Path(name).write_bytes(report)
sys.stdout.buffer.write(reports["release-body.md"])
