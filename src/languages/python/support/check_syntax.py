"""Compiles a program's files, and runs none of them.

The first argument is the file that the program starts in, and the others are the files to compile.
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


def is_hidden_by_library(path: str) -> bool:
    """An import of `math` does not load a math.py that is in another folder than the script."""
    folder, _, name = path.rpartition("/")
    standard_names = getattr(sys, "stdlib_module_names", [])
    return name[:-3] in standard_names and folder != sys.argv[1].rpartition("/")[0]


paths = [path for path in sys.argv[2:] if not is_hidden_by_library(path)]
errors = [error for error in map(find_error, paths) if error]
if errors:
    # Most programs have no error, and are spared the time that this import takes.
    import json

    print(json.dumps(errors))
    sys.exit(1)
