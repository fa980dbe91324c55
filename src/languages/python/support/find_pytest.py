"""Prints pytest's main file, and then the user's own folder of packages if it is in there."""

import importlib.util
import site

spec = importlib.util.find_spec("pytest")
if spec and spec.origin:
    print(spec.origin)
    if spec.origin.startswith(site.getusersitepackages()):
        print(site.getusersitepackages())
