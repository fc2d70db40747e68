"""The names of the error detector's features, against which stored weights are validated.

The names are keys in a pack's `detector.json`, so renaming one needs an entry in `packs/upgrades.py`.

- `gain SCORER` is a log-likelihood ratio: the scorer's log probability of the edited order minus that of the input.
- `screened bias` and `screened logit` replace all other features of a candidate that failed the screening.
  The logit includes the weighted 5-gram gain if the screening computed it.
- `reverse logit` is the syntax network's logit, in the edited sentence, of the edit that restores the input.
- `A earlier`, `A later`, `A before B` and `A meets B` are over word classes; see `ngram_features.py`.
"""

from ceskevety_tui.correction.features import LABEL_FEATURE
from ceskevety_tui.correction.rule_features import MARKED_ORDER_FEATURE
from ceskevety_tui.models.log_linear import FeatureSchema

DETECTOR_FEATURES = FeatureSchema(
    {
        *("bias", "distance", "both spans long", "length", "at clause start", "at clause end"),
        *("unknown words", "rare words", "tag bigram gain", LABEL_FEATURE),
        *(f"gain {scorer}" for scorer in ("ngram", "forward", "backward", "causal", "masked")),
        *("minimum gain", "gain disagreement", "log probability", "unknown words * gain", "log probability * gain"),
        *(
            "any rule",
            "rule strength",
            "violations added",
            "violations removed",
            "violations left",
            MARKED_ORDER_FEATURE,
        ),
        *("edit logit", "screened bias", "screened logit", "reverse logit", "heads changed", "hard rule confirmed"),
    },
    # Any rule name is valid, since users may delete a rule from the grammar. Its weight is then unused.
    r"rule .+|.* (earlier|later)|.* (before|meets) .*",
)
