"""Compiles the files that are named as arguments, and runs none of them.

If any has an error, this prints the errors as one line of JSON and exits with status 1.
"""

import sys


def find_error(path: str) -> "dict[str, object] | None":
    with open(path, "rb") as file:
        source = file.read()
    try:
        compile(source, path, "exec", dont_inherit=True)
    except SyntaxError as error:
        return {
            "file": path,
            "line": max(error.lineno or 0, 0),
            "column": max(error.offset or 0, 0),
            "message": f"{type(error).__name__}: {error.msg}",
        }
    except (ValueError, RecursionError, MemoryError) as error:
        message = f"{type(error).__name__}: {error}"
        return {"file": path, "line": 0, "column": 0, "message": message}
    return None


errors = [error for error in map(find_error, sys.argv[1:]) if error]
if errors:
    # Most programs have no error, and are spared the time that this import takes.
    import json

    print(json.dumps(errors))
    sys.exit(1)
