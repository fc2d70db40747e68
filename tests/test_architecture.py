import ast
import os
import re
import shutil
import subprocess
import sys
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import ceskevety_tui
from ceskevety_tui.packs.locations import RESOURCES_DIRECTORY, get_sample_path

PACKAGE = Path(ceskevety_tui.__file__).parent
REPOSITORY = Path(__file__).parent.parent
ARCHITECTURE_PAGE = (REPOSITORY / "docs/architecture.md").read_text(encoding="utf-8")
LAYERS = [
    "text",
    "core",
    "packs decoding",
    "formats",
    "models",
    "ordering",
    "correction",
    "pipeline",
    "checking",
    "exercises",
    "api evaluation training",
    "tui",
    "benchmark",
    "cli",
    "__main__",
]
"""A top-level package or module imports only from itself and from earlier layers."""
LAYER_INDICES = {package: index for index, layer in enumerate(LAYERS) for package in layer.split()}


def iter_imported_names(node, include_type_checking):
    """Yield the dotted name of everything that is imported under the AST node, in functions too."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif include_type_checking or not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from iter_imported_names(child, include_type_checking)


@cache
def collect_imports(include_type_checking=True):
    """Return the imported names of each module but the root `__init__`, by its dotted name within the package."""
    return {
        ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): set(
            iter_imported_names(ast.parse(path.read_bytes()), include_type_checking)
        )
        for path in sorted(PACKAGE.rglob("*.py"))
        if path != PACKAGE / "__init__.py"
    }


def select_internal_names(names):
    return {name.removeprefix("ceskevety_tui.") for name in names if name.startswith("ceskevety_tui.")}


def get_top_level_name(name):
    return name.partition(".")[0]


def test_modules_import_only_from_earlier_layers():
    violations = [
        (module, target)
        for module, names in collect_imports().items()
        for target in set(map(get_top_level_name, select_internal_names(names)))
        if target not in (get_top_level_name(module), "__version__")
        # A name that is not a layer is a re-export of the public API.
        and LAYER_INDICES.get(target, LAYER_INDICES["api"]) >= LAYER_INDICES[get_top_level_name(module)]
    ]
    assert violations == []


def test_runtime_imports_have_no_cycle():
    imports = collect_imports(include_type_checking=False)
    graph = {
        module: {name if name in imports else name.rpartition(".")[0] for name in select_internal_names(names)}
        for module, names in imports.items()
    }
    TopologicalSorter(graph).prepare()  # Raises CycleError with the modules of a cycle.


@pytest.mark.parametrize(
    ("library", "allowed_pattern"),
    [
        ("textual", r"^(tui|benchmark)\b"),
        ("click", r"^cli\b"),
        ("torch", r"\b(huggingface|training|device)\b"),
        ("transformers", r"\b(huggingface|training|device)\b"),
    ],
)
def test_a_library_is_imported_only_by_its_allowed_modules(library, allowed_pattern):
    importers = [module for module, names in collect_imports().items() if library in map(get_top_level_name, names)]
    assert importers
    assert [module for module in importers if not re.search(allowed_pattern, module)] == []


@pytest.mark.parametrize(
    ("code", "unexpected_modules"),
    [
        ("import ceskevety_tui.cli.main", {"numpy", "textual", "regex"}),
        ("import ceskevety_tui.tui.app", {"numpy", "onnxruntime"}),
        ("from ceskevety_tui import reconstruct; reconstruct('b a')", {"torch", "textual", "click", "sacrebleu"}),
    ],
)
def test_slow_libraries_are_imported_lazily(code, unexpected_modules):
    loaded_modules = subprocess.check_output(
        [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], encoding="utf-8"
    )
    assert unexpected_modules & set(loaded_modules.split()) == set()


def test_the_architecture_page_lists_the_layers_in_their_order():
    section = ARCHITECTURE_PAGE.partition("## Packages")[2].partition("\n## ")[0]
    rows = [" ".join(re.findall(r"`(\w+)", row.split("|")[1])) for row in section.splitlines() if row.startswith("| `")]
    assert rows == LAYERS[:-1]


def test_every_path_in_the_architecture_page_exists():
    paths = re.findall(r"`([\w.-]+/[\w./-]*)`", ARCHITECTURE_PAGE)
    assert [path for path in paths if not (PACKAGE / path).exists() and not (REPOSITORY / path).exists()] == []


NEW_METHOD_SOURCE = """
from ceskevety_tui.ordering.search_method import SearchMethod
from ceskevety_tui.models.lexicon import CapitalizationScorer
from ceskevety_tui.decoding.beam import BeamConfig
from ceskevety_tui.decoding.ensemble import Ensemble, StepScorer


class CapitalMethod(SearchMethod):
    def create_ensemble(self, bags):
        return Ensemble([StepScorer(lambda: CapitalizationScorer(bags, self.pack), 1.0, 1.0)], BeamConfig(4))
"""
NEW_REGISTRY_ENTRY = '    "capital": MethodInfo("capital:CapitalMethod", "the capital first", "ngram"),\n'


def test_a_new_method_needs_only_a_module_and_a_registry_entry(run_cli, tmp_path):
    package_copy = shutil.copytree(PACKAGE, tmp_path / "ceskevety_tui", ignore=shutil.ignore_patterns("resources"))
    (package_copy / "resources").symlink_to(RESOURCES_DIRECTORY)
    (package_copy / "ordering/capital.py").write_text(NEW_METHOD_SOURCE, encoding="utf-8")
    registry_path = package_copy / "ordering/registry.py"
    registry_path.write_text(
        registry_path.read_text("utf-8").replace("METHODS = {\n", "METHODS = {\n" + NEW_REGISTRY_ENTRY), "utf-8"
    )
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    assert run_cli("reconstruct", "-m", "capital", "late Very .", env=env).stdout == "Very late.\n"
    assert run_cli("repair", "-m", "capital", "It is late.", env=env).stdout == "It is late.\n"
    assert "\ncapital " in run_cli("evaluate", get_sample_path("en"), env=env).stdout
