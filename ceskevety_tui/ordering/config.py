"""The configuration of an `Orderer`, shared by the API, the commands, the app and worker processes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import TYPE_CHECKING, get_args

from ceskevety_tui.core.errors import ArgumentError, SettingError
from ceskevety_tui.core.sentence import Style
from ceskevety_tui.ordering.registry import EFFORTS, METHODS, MethodInfo, list_available_methods, list_methods_with

if TYPE_CHECKING:
    from ceskevety_tui.packs.pack import Pack

MAX_ALTERNATIVES = 100


@dataclass(frozen=True)
class OrdererConfig:
    method: str | None = None
    """None selects the pack's most accurate method or, if `model` is set, the method that runs that model."""
    sources: int | None = None
    """The number of source sentences for the thesis methods. None selects all."""
    style: Style = "text"
    top: int = 1
    model: str | None = None
    effort: str = "normal"
    likely_only: bool = False
    """Whether `top` is only an upper bound, so that the beam is not widened to fill it with unlikely orders."""
    apply_suggestions: bool = False
    """Whether repair also applies its low-confidence changes."""

    def __post_init__(self) -> None:
        if self.method:
            validate_choice("method", self.method, METHODS)
        validate_choice("style", self.style, get_args(Style))
        validate_choice("effort", self.effort, EFFORTS)
        for name, value in (("top", self.top), ("sources", self.sources or 0)):
            if not isinstance(value, Integral):
                raise ArgumentError(f"`{name}` must be an integer, got {value!r}")
        if not 1 <= self.top <= MAX_ALTERNATIVES:
            raise SettingError(f"`top` must be between 1 and {MAX_ALTERNATIVES}, got {self.top}")

    @property
    def method_info(self) -> MethodInfo:
        """The registry entry of `method`, which must be set, as it is after `resolve_defaults`."""
        return METHODS[self.method or ""]

    @property
    def uses_rescoring_model(self) -> bool:
        """Whether a larger pretrained model may rescore the n-best list, as it does at the highest effort."""
        return self.effort == EFFORTS[-1]

    def resolve_defaults(self, pack: Pack) -> OrdererConfig:
        """Return a copy with the pack's defaults filled in, and with the fields that the method ignores set to None."""
        default_methods = list_methods_with("external_model") if self.model else list_available_methods(pack)
        method = self.method or default_methods[-1]
        method_info = METHODS[method]
        if method_info.required_method not in pack.methods:
            raise SettingError(f"the pack {pack.name} has no {method} method; it has {', '.join(pack.methods)}")
        sources, model = None, None
        if method_info.counts_sources:
            sources = pack.source_count if self.sources is None else self.sources
            if not 0 <= sources <= pack.source_count:
                raise SettingError(f"`sources` must be between 0 and {pack.source_count}, got {sources}")
        if method_info.external_model:
            model = self.model or pack.conventions.pretrained.model
        return replace(self, method=method, sources=sources, model=model)


def validate_choice(parameter_name: str, value: str, choices: Iterable[str]) -> None:
    """Raise SettingError if `value` is not one of `choices`."""
    if value not in choices:
        raise SettingError(f"unknown {parameter_name} {value!r}; choose from {', '.join(choices)}")
