"""Classroom 50's entry point. The grader's Linux binary and one pack lie beside it."""

import subprocess
import sys
from pathlib import Path

here: Path = Path(__file__).parent
(here / "grader").chmod(0o755)
pack: Path = next(here.glob("*.pack"))
command: list[str] = [str(here / "grader"), "check", "--rubric", str(pack), "--min-score", "0", "--format", "classroom50"]
graded: subprocess.CompletedProcess[bytes] = subprocess.run(command, stdout=subprocess.PIPE, check=False)
if graded.returncode == 0:
    Path("result.json").write_bytes(graded.stdout)
sys.exit(graded.returncode)
