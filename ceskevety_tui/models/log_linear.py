"""The log-linear model with named features that correction and marking share."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ceskevety_tui.core.errors import PackError

type Features = dict[str, float]


@dataclass(frozen=True)
class FeatureSchema:
    """The feature names that a model's extractors can produce."""

    names: Collection[str]
    sparse_pattern: str = "(?!)"
    """A regular expression for the names that are built from a pack's data, such as its words, tags and rules."""

    def find_unknown_names(self, names: Iterable[str]) -> list[str]:
        is_sparse = re.compile(self.sparse_pattern, re.DOTALL).fullmatch
        return [name for name in names if name not in self.names and not is_sparse(name)]

    def validate_names(self, names: Iterable[str], path: Path) -> None:
        """Raise PackError if the file at `path` has a weight for an unknown feature, which would have no effect."""
        if unknown_names := self.find_unknown_names(names):
            raise PackError(
                f"{path} has a weight for the unknown feature {unknown_names[0]!r}; "
                "upgrade ceskevety, or fit the weights again with `ceskevety train`"
            )


@dataclass(frozen=True)
class LogLinearModel:
    weights: Mapping[str, float]
    """Weights by feature name. A feature without a weight contributes zero."""

    def compute_score(self, features: Features) -> float:
        """Return the dot product of `features` and the weights."""
        weights = self.weights
        return sum([weights.get(name, 0.0) * value for name, value in features.items()])

    def compute_scores(self, rows: Sequence[Features]) -> np.ndarray:
        """Return the score of each row, with shape (rows,)."""
        return np.array([self.compute_score(features) for features in rows], float)
