"""The command-line options of the app."""

from dataclasses import asdict, dataclass, replace

from ceskevety_tui.ordering.registry import list_methods_with
from ceskevety_tui.tui.cached_input import ReaderOptions
from ceskevety_tui.tui.settings import Settings


@dataclass(frozen=True)
class AppOptions:
    """Options that override the stored settings without being stored, or describe the file. None is no override."""

    language: str | None = None
    method: str | None = None
    sources: int | None = None
    task: str | None = None
    shuffle: bool | None = None
    model: str | None = None
    effort: str | None = None
    format: str | None = None
    encoding: str | None = None
    columns: str | None = None

    @property
    def reader_options(self) -> ReaderOptions:
        return ReaderOptions(self.format, self.encoding, self.columns)

    def override_settings(self, settings: Settings) -> Settings:
        """Return `settings` with these options. `shuffle` implies its task, and `model` its method."""
        if self.shuffle:
            settings = replace(settings, task="reconstruct")
        if self.model:
            settings = replace(settings, method=list_methods_with("external_model")[-1])
        if self.sources is not None:
            settings = replace(settings, count=str(self.sources))
        values = {name: value for name, value in asdict(self).items() if value is not None and hasattr(settings, name)}
        return replace(settings, **values)
