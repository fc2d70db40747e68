"""Puts shuffled Czech and English words back in order.

>>> from ceskevety_tui import reconstruct
>>> reconstruct("se Jak máš ?").text
'Jak se máš?'
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ceskevety_tui.api import check, mark, reconstruct, repair, score, shuffle, worksheet
    from ceskevety_tui.checking.reports import FileReport
    from ceskevety_tui.core.changes import Move
    from ceskevety_tui.core.errors import CeskeVetyError
    from ceskevety_tui.core.result import Alternative, Correction, Reconstruction, Result
    from ceskevety_tui.core.sentence import Sentence
    from ceskevety_tui.core.similarity import similarity
    from ceskevety_tui.evaluation.api import compare, evaluate, evaluate_repair
    from ceskevety_tui.evaluation.report import Report
    from ceskevety_tui.exercises.grading.marking import Mark
    from ceskevety_tui.exercises.items import Item
    from ceskevety_tui.pipeline.inputs import open_input
    from ceskevety_tui.pipeline.orderer import Orderer

# ONNX Runtime reads this when it is imported. Otherwise it stores a device ID in the home directory and uploads events.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
# By default, PyTorch's idle threads busy-wait 100 times as long, which halves its speed under CPU contention.
os.environ.setdefault("GOMP_SPINCOUNT", "3000")

__version__ = "1.2.0"
__all__ = [
    "Alternative",
    "CeskeVetyError",
    "Correction",
    "FileReport",
    "Item",
    "Mark",
    "Move",
    "Orderer",
    "Reconstruction",
    "Report",
    "Result",
    "Sentence",
    "check",
    "compare",
    "evaluate",
    "evaluate_repair",
    "mark",
    "open_input",
    "reconstruct",
    "repair",
    "score",
    "shuffle",
    "similarity",
    "worksheet",
]
_MODULE_BY_NAME = {
    **dict.fromkeys(["Alternative", "Correction", "Reconstruction", "Result"], "core.result"),
    "Sentence": "core.sentence",
    "CeskeVetyError": "core.errors",
    "FileReport": "checking.reports",
    "Item": "exercises.items",
    "Mark": "exercises.grading.marking",
    "Move": "core.changes",
    "similarity": "core.similarity",
    **dict.fromkeys(["compare", "evaluate", "evaluate_repair"], "evaluation.api"),
    "Report": "evaluation.report",
    "open_input": "pipeline.inputs",
    "Orderer": "pipeline.orderer",
}


def __getattr__(name: str) -> Any:
    """Import a public name on first access, so that `ceskevety --help` does not load NumPy."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_BY_NAME.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
