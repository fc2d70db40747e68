"""The base class of Browse and Compare: a table with search, filter, sort and next-miss keys, and a progress log."""

from collections.abc import Callable

from textual import on
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Input, Select

from ceskevety_tui.core.diagnostics import Severity
from ceskevety_tui.tui.base.listing import Listing, ListingEntry, ListingOptions
from ceskevety_tui.tui.base.view import View
from ceskevety_tui.tui.cached_input import CachedInput
from ceskevety_tui.tui.notifications import notify_info
from ceskevety_tui.tui.run_config import RunConfig
from ceskevety_tui.tui.widgets.fields import TextField
from ceskevety_tui.tui.widgets.progress_log import ProgressLog
from ceskevety_tui.tui.widgets.table import Cell, VirtualTable

NO_MATCH_MESSAGE = "No result matches. Escape clears the filters."
SORT_NAMES_BY_COLUMN = {"#": "number", "Sure": "confidence"}
"""The sort keys whose names differ from the titles of their columns."""


class ListingView[Entry: ListingEntry](View):
    BINDINGS = [
        Binding("n", "select_next_miss", "Miss"),
        Binding("slash", "find", "Find"),
        Binding("f", "cycle_select('filter')", "Filter", show=False),
        Binding("s", "cycle_select('sort')", "Sort", show=False),
        Binding("r", "reverse_sort", "Reverse", show=False),
        Binding("w", "explain", "Why", show=False),
        Binding("m", "app.select_method", "Method"),
        Binding("e,ctrl+s", "export", "Export", show=False),
        Binding("x", "app.shuffle", "Shuffle", show=False),
        Binding("l", "toggle_log", "Log", show=False),
        Binding("escape", "clear_filters", show=False),
    ]

    def __init__(
        self, get_run_config: Callable[[], RunConfig], listing: Listing[Entry], id: str, table_id: str
    ) -> None:
        super().__init__(get_run_config, id)
        self.listing = listing
        self.table = VirtualTable(self.get_cells, id=table_id)
        self.progress_log = ProgressLog()
        self._search_field = TextField(placeholder="/ find words", classes="find")
        self._selects = {
            name: Select(options, allow_blank=False, compact=True, classes=name)
            for name, options in self._get_select_options().items()
        }
        self.filter_row = Horizontal(self._search_field, *self._selects.values(), classes="filters")

    def get_cells(self, row: int) -> list[Cell]:
        raise NotImplementedError

    def show_totals(self) -> None:
        """Write the listing's counts to the status line."""
        raise NotImplementedError

    def focus_content(self) -> None:
        self.table.focus()

    @property
    def current_entry(self) -> Entry | None:
        entries, row = self.listing.visible_entries, self.table.cursor_row
        return entries[row] if row < len(entries) else None

    def log_diagnostics(self, cached_input: CachedInput) -> None:
        """Move the reader's pending diagnostics to the log. Warnings also raise a notification."""
        diagnostics = cached_input.pending_diagnostics
        if not self.get_run_config().file:
            diagnostics.clear()  # The user cannot act on the diagnostics of a bundled sample.
        while diagnostics:
            diagnostic = diagnostics.pop(0)
            self.progress_log.write_lines([diagnostic])
            if diagnostic.severity is not Severity.INFO:
                notify_info(self.app, diagnostic, timeout=12)

    def _get_select_options(self) -> dict[str, list[tuple[str, str]]]:
        filters, sort_keys = self.listing.options
        return {
            "filter": [(f"show {name}", name) for name in filters],
            "sort": [(f"by {name}", name) for name in sort_keys],
        }

    def set_listing_options(self, options: ListingOptions[Entry]) -> None:
        """Replace the available filters and sort keys, keeping each selection that remains valid."""
        self.listing.options = options
        for name, select_options in self._get_select_options().items():
            select, values = self._selects[name], [value for _, value in select_options]
            selected = select.value
            with self.prevent(Select.Changed):
                select.set_options(select_options)
                select.value = selected if selected in values else values[0]
        self._apply_filters()

    @on(Input.Changed)
    @on(Select.Changed)
    def _apply_filters(self) -> None:
        listing = self.listing
        listing.query = self._search_field.value
        listing.filter_name, listing.sort_name = str(self._selects["filter"].value), str(self._selects["sort"].value)
        listing.apply_filters()
        self._update_filter_row()
        if listing.entries:
            self.table.set_row_count(len(listing.visible_entries), cursor_row=0)
            self.show_totals()

    @on(Input.Blurred)
    def _update_filter_row(self) -> None:
        """Set the class `filtering` while the filter row is in use. A short screen hides the row otherwise."""
        is_active = self._search_field.has_focus or self.listing.is_filtered or not self.listing.is_in_input_order
        self.set_class(is_active, "filtering")

    @on(Input.Submitted)
    def _leave_search_field(self) -> None:
        self.focus_content()

    @on(VirtualTable.HeaderClicked)
    def _sort_by_column(self, event: VirtualTable.HeaderClicked) -> None:
        candidates = (SORT_NAMES_BY_COLUMN.get(event.title, ""), event.title.lower(), f"{event.title} index", "length")
        sort_name = next(name for name in candidates if name in self.listing.options.sort_keys)
        if self.listing.sort_name == sort_name:
            self.action_reverse_sort()
        self._selects["sort"].value = sort_name

    def select_filter(self, name: str) -> None:
        self._selects["filter"].value = name

    def action_cycle_select(self, name: str) -> None:
        select, values = self._selects[name], [value for _, value in self._get_select_options()[name]]
        select.value = values[(values.index(str(select.value)) + 1) % len(values)]

    def action_reverse_sort(self) -> None:
        self.listing.is_descending = not self.listing.is_descending
        self._apply_filters()

    def action_find(self) -> None:
        self.add_class("filtering")
        self._search_field.focus()

    def action_clear_filters(self) -> None:
        if self.has_class("log-open"):
            self.action_toggle_log()
            return
        self._search_field.value = ""
        self.select_filter("all")
        self.focus_content()

    def action_toggle_log(self) -> None:
        """Maximize and focus the log, or restore the layout."""
        self.toggle_class("log-open")
        if self.has_class("log-open"):
            self.progress_log.focus()
        else:
            self.focus_content()

    def action_select_next_miss(self) -> None:
        row = self.listing.find_next_miss(self.table.cursor_row)
        if row is None:
            self.show_info("No miss here: every result shown is exact or unchanged, or has no original.")
        else:
            self.table.set_cursor_row(row)
