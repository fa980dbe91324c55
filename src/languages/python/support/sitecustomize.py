"""Sets Python up as a student's terminal or IDE would. Python imports this before the program.

The file settings.txt beside it has these lines:

1. The program's name as a module, if it is written to be run with `python -m`.
2. The folder of that module's outermost package.
3. From here on, the folders in which to look for modules.
"""

import io
import os
import sys

# Importing `typing` for this would slow every start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType

OWN_FOLDER = os.path.dirname(os.path.abspath(__file__))
CODE_FOLDER = os.path.dirname(OWN_FOLDER)


def start_as_module(module: str, package_folder: str) -> None:
    """Makes the script a part of its package, so that it can import the rest of that package."""
    from importlib.machinery import ModuleSpec
    from importlib.util import spec_from_file_location

    outermost = module.split(".")[0]
    initialiser = os.path.join(package_folder, "__init__.py")

    class PackageFinder:
        """Finds the package even if a module beside the script has the same name."""

        @staticmethod
        def find_spec(name: str, path: object, target: object = None) -> "ModuleSpec | None":
            if name != outermost:
                return None
            if os.path.exists(initialiser):
                return spec_from_file_location(name, initialiser)
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = [package_folder]
            return spec

    sys.meta_path.insert(0, PackageFinder())
    main = sys.modules["__main__"]
    main.__spec__ = ModuleSpec(module, None)
    main.__package__ = main.__spec__.parent


def seed_random(random: "ModuleType") -> None:
    """Seeds the module, and every generator that the program makes without a seed of its own."""
    if not hasattr(random, "_inst"):
        return  # This is a module of the student's own.
    shared = vars(random)["_inst"]
    real_seed = random.Random.seed
    real_seed(shared, int(os.environ.get("GRADER_SEED", "1")))

    def seed(generator: object, a: object = None, version: int = 2) -> None:
        if a is not None:
            real_seed(generator, a, version)
        elif generator is not shared:
            real_seed(generator, shared.getrandbits(64))

    random.Random.seed = seed
    vars(random)["seed"] = shared.seed


class RandomFinder:
    """Seeds `random` on import. Most programs never import it, and are spared the time."""

    @staticmethod
    def find_spec(name: str, path: object, target: object = None) -> "ModuleSpec | None":
        if name != "random":
            return None
        from importlib.machinery import PathFinder, SourceFileLoader

        class SeedingLoader(SourceFileLoader):
            def exec_module(self, module: "ModuleType") -> None:
                super().exec_module(module)
                seed_random(module)

        spec = PathFinder.find_spec(name)
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = SeedingLoader(name, spec.loader.path)
        return spec


def serve_as_template(socket_number: int, imports: "list[str]") -> None:
    """Returns in each fork. What every case would import anyway is imported once, before them."""
    import grader_quick_exit
    import grader_template

    for module in imports:
        __import__(module)
    grader_template.fork_for_each_case(socket_number)
    grader_quick_exit.set_up()


def set_up() -> None:
    with open(os.path.join(OWN_FOLDER, "settings.txt"), encoding="utf-8") as settings:
        module, package_folder, *folders = settings.read().split("\n")
    # These come after the standard library, so a stray file such as `old/random.py` hides nothing.
    sys.path.extend(os.path.join(CODE_FOLDER, folder) for folder in folders)
    if module:
        start_as_module(module, os.path.join(CODE_FOLDER, package_folder))
    # As on a terminal, each line is sent at once, so a hang loses nothing that came before it.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True, newline="\n")
    if "GRADER_KEYBOARD" in os.environ:
        import grader_keyboard

        grader_keyboard.set_up(bytes.fromhex(os.environ.pop("GRADER_KEYBOARD")))
    imports = os.environ.pop("GRADER_IMPORTS", "").split()
    if "GRADER_TEMPLATE" in os.environ:
        serve_as_template(int(os.environ.pop("GRADER_TEMPLATE")), imports)
    if "random" in sys.modules:
        seed_random(sys.modules["random"])
    else:
        sys.meta_path.insert(0, RandomFinder())
    if os.path.exists(os.path.join(OWN_FOLDER, "grader_console.py")):
        import grader_console

        grader_console.set_up()
    if os.path.exists(os.path.join(OWN_FOLDER, "grader_processes.py")):
        import grader_processes

        grader_processes.set_up()


set_up()
