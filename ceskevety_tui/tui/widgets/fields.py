"""Single-line form fields."""

from textual.content import Content
from textual.geometry import Size
from textual.widgets import Checkbox, Input

from ceskevety_tui.text.display import escape_control_characters
from ceskevety_tui.tui.formatting.text import MUTED


class TextField(Input):
    """An `Input` that replaces control characters with Unicode control pictures."""

    def __init__(self, value: str = "", placeholder: str = "", id: str | None = None, classes: str = "") -> None:
        super().__init__(value, placeholder, id=id, classes=classes, compact=True, select_on_focus=False)

    def on_resize(self) -> None:
        self.scroll_to_cursor()

    def replace_value(self, value: str) -> None:
        """Set the value and move the cursor to its end."""
        self.value = value
        self.cursor_position = len(self.value)

    def scroll_to_cursor(self) -> None:
        """Make the cursor visible. It starts at the end of the value, so a long path shows its file name."""
        self.call_after_refresh(self.mutate_reactive, Input.selection)

    def validate_value(self, value: str) -> str:
        return escape_control_characters(value)


class OnOffCheckbox(Checkbox):
    """A checkbox that displays `on` or `off`, so that its state is readable without color."""

    def __init__(self, label: str, value: bool = False, *, id: str) -> None:
        super().__init__(label, value, id=id, compact=True)

    def render(self) -> Content:
        state = Content.styled("● on ", "bold $text-success") if self.value else Content.styled("○ off", MUTED)
        return self.label.stylize_before(self.get_visual_style("toggle--label")) + Content(" ") + state

    def get_content_width(self, container: Size, viewport: Size) -> int:
        return self.render().cell_length
