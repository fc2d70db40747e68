"""The names of the answer classifier's features, against which stored weights are validated."""

from ceskevety_tui.models.log_linear import FeatureSchema

_SCORERS = ("ngram", "forward", "backward", "causal", "masked")
CLASSIFIER_FEATURES = FeatureSchema(
    {
        *("bias", "cuts", "binding cuts", "split segments", "distance", "length"),
        *(f"{scorer} {term}" for scorer in _SCORERS for term in ("total", "lowest")),
        *("key log probability", "built", "built cheaply", "error logit", "positive error logit"),
        *("violation in own parse", "violation in key tree", "stranded head", "arc loss"),
    },
    r"(split|reversed|lost|cut|joined):.*",
)
