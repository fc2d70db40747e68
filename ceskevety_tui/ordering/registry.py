"""The registry of ordering methods. It does not import them, so that listing them loads no model or library."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ceskevety_tui.packs.pack import Pack


class MethodInfo(NamedTuple):
    """A method's requirements and capabilities. Other code tests these, never the method's name."""

    implementation: str
    """The method's class as `module:Class`, where `module` is relative to this package."""
    summary: str
    required_method: str
    """The entry that `Pack.methods` must contain for this method to load."""
    reads_tags: bool = False
    counts_sources: bool = False
    """Whether `OrdererConfig.sources` (the option `-c`) applies."""
    searches: bool = True
    """Whether it is a `SearchMethod`, which returns alternatives and a confidence, and supports repair and score."""
    external_model: bool = False
    """Whether it runs a Hugging Face model, to which `--model` and `--effort` apply and which may need a download."""
    grades: bool = False
    """Whether `worksheet` and `mark` offer it, since it selects the models of the answer classifier."""


_THESIS_CAPABILITIES = {"reads_tags": True, "counts_sources": True, "searches": False}
METHODS = {
    "morphological": MethodInfo(
        "thesis.morphological:MorphologicalMethod",
        "the thesis's trie of tag sequences",
        "morphological",
        **_THESIS_CAPABILITIES,
    ),
    "syntactic": MethodInfo(
        "thesis.syntactic:SyntacticMethod", "the thesis's map of dependencies", "syntactic", **_THESIS_CAPABILITIES
    ),
    "ngram": MethodInfo("ngram:NgramMethod", "a 5-gram model with beam search", "ngram"),
    "neural": MethodInfo("neural:NeuralMethod", "a small network that reads the whole bag", "neural", grades=True),
    "pretrained": MethodInfo(
        "pretrained:PretrainedMethod", "a Hugging Face language model", "ngram", external_model=True, grades=True
    ),
}
"""In ascending order of accuracy."""

EFFORTS = ("fast", "normal", "best")
THESIS_SOURCE_COUNTS = (5_000, 10_000, 20_000, 30_000, 40_000, 50_000, 70_000, 100_000)


def list_methods_with(capability: str) -> list[str]:
    """Return the methods whose boolean `MethodInfo` field named `capability` is true."""
    return [name for name, info in METHODS.items() if getattr(info, capability)]


def list_available_methods(pack: Pack) -> list[str]:
    """Return the methods that `pack` supports without an external model, in ascending order of accuracy."""
    return [name for name, info in METHODS.items() if not info.external_model and info.required_method in pack.methods]
