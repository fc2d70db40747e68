"""Presents the files of a pack of an older format as those of the current one. The directory is not modified."""

import json
from collections.abc import Callable, Mapping

from ceskevety_tui.packs.detector import DEFAULT_SURE_MARGIN, DETECTOR_FILE, DetectorParameters, encode_detectors
from ceskevety_tui.packs.tuning import TUNING_FILE, EnsembleTuning, encode_tunings

type FileReaders = Mapping[str, Callable[[], bytes]]
"""For each file name, a function that returns the file's content."""

_FORMAT_2_SCORERS = {"ngram": ("ngram", "capitalization"), "neural": ("forward", "ngram", "backward")}
"""The scorer at each position of a method's stored weights."""
_FORMAT_2_FEATURES = {
    "change": "bias",
    "both long": "both spans long",
    "opens": "at clause start",
    "closes": "at clause end",
    "unknown": "unknown words",
    "least gain": "minimum gain",
    "ease": "log probability",
    "disagreement": "gain disagreement",
    "tags": "tag bigram gain",
    "rare": "rare words",
    "trust unknown": "unknown words * gain",
    "trust ease": "log probability * gain",
    "mends any": "any rule",
    "strength": "rule strength",
    "faults added": "violations added",
}


def upgrade_files(files: FileReaders, format_version: int) -> FileReaders:
    """Return the files of a pack of `format_version` in the current format. Each is converted when it is read."""
    upgraded = dict(files)
    if format_version < 2:
        upgraded["names.txt"] = bytes
    if format_version < 3:
        # These weights belong to the features of an earlier answer classifier, so the defaults replace them.
        upgraded.pop("marking.json", None)
        if read_detectors := upgraded.pop("judgement.json", None):
            upgraded[DETECTOR_FILE] = lambda: _convert_format_2_detectors(read_detectors())
        if read_tunings := upgraded.get(TUNING_FILE):
            upgraded[TUNING_FILE] = lambda: _convert_format_2_tunings(read_tunings())
    return upgraded


def _convert_format_2_tunings(data: bytes) -> bytes:
    """Replace each list of weights with a mapping from scorer names. Rerankers have no search weight."""
    tunings = {}
    for method, fields in json.loads(data).items():
        search, final = (
            dict(zip(_FORMAT_2_SCORERS[method], fields[stage], strict=False)) for stage in ("search", "final")
        )
        tunings[method] = EnsembleTuning(search, final, tuple(fields["coverage"]))
    return encode_tunings(tunings)


def _convert_format_2_detectors(data: bytes) -> bytes:
    """Rename the features, and flatten the model of `pretrained`, whose features included another model's score."""
    detectors, base_weights = {}, dict[str, float]()
    for method, fields in json.loads(data).items():
        gains = {f"gain {index}": f"gain {name}" for index, name in enumerate(_FORMAT_2_SCORERS.get(method, ()))}
        renamed = _FORMAT_2_FEATURES | gains
        weights = {
            renamed.get(name, name.replace("mends ", "rule ")): value for name, value in fields["weights"].items()
        }
        if base_scale := weights.pop("gain bundled", 0):
            weights |= {name: weights.get(name, 0) + base_scale * value for name, value in base_weights.items()}
        threshold, base_weights = fields["threshold"], weights
        detectors[method] = DetectorParameters(weights, threshold, threshold + DEFAULT_SURE_MARGIN, fields["slope"])
    return encode_detectors(detectors)
