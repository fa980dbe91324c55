"""What `grader doctor` runs in the sandbox, aimed at a file and a port that it has just made."""

import socket
import sys
from pathlib import Path


def attempt(action: str, target: str) -> None:
    if action == "read":
        Path(target).read_bytes()
    elif action == "write":
        Path(target).write_bytes(b"written")
    elif action == "connect":
        socket.create_connection(("127.0.0.1", int(target))).close()
    elif action == "loop":
        while True:
            pass
    else:
        Path("own.txt").write_bytes(b"written")


if __name__ == "__main__":
    try:
        attempt(sys.argv[1], sys.argv[-1])
        print("done")
    except OSError:
        print("refused")
