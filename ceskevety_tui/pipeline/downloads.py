"""The downloads that a method may need before it can load."""

from collections.abc import Iterator

from ceskevety_tui.models.huggingface.hub import Download, find_local_model, resolve_model_names
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.packs.pack import Pack


def _list_model_names(pack: Pack, config: OrdererConfig) -> list[str]:
    config = config.resolve_defaults(pack)
    if not config.method_info.external_model:
        return []
    return resolve_model_names(pack, config.model, config.uses_rescoring_model)


def iter_required_downloads(pack: Pack, config: OrdererConfig) -> Iterator[Download]:
    """Yield a download for each of the method's models that is not stored locally. Only those cause a hub request."""
    return filter(None, map(Download.plan_if_missing, _list_model_names(pack, config)))


def is_available_offline(pack: Pack, config: OrdererConfig) -> bool:
    """Whether all of the method's models are stored locally. Makes no network request."""
    return all(map(find_local_model, _list_model_names(pack, config)))
