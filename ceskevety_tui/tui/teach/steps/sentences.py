"""The first step: selects the sentences of the sheet."""

from collections.abc import Sequence
from dataclasses import replace
from random import sample

from textual import on
from textual.binding import Binding

from ceskevety_tui.core.errors import InputError
from ceskevety_tui.exercises.lessons.generation import create_entry, iter_topics
from ceskevety_tui.exercises.lessons.lesson import Entry
from ceskevety_tui.text.display import format_count
from ceskevety_tui.tui.dialogs.base import PromptDialog
from ceskevety_tui.tui.formatting.text import MUTED, Rows, style_text
from ceskevety_tui.tui.jobs import Job
from ceskevety_tui.tui.teach.steps.base import Step
from ceskevety_tui.tui.teach.topic_picker import TopicPicker
from ceskevety_tui.tui.widgets.table import Cell, Column, VirtualTable

SAMPLE_SIZE = 10


class SentencesStep(Step):
    TITLE = "Sentences"
    COLUMNS = (Column("", 3), Column("Sentence"), Column("Words", 5, align_right=True))
    KEY_HINTS = f"r {SAMPLE_SIZE} at random · u undo · Enter or → next step"
    BINDINGS = [
        Binding("space", "toggle_entry", "Tick"),
        Binding("a", "toggle_all", "All"),
        Binding("t", "select_topic", "Topic"),
        Binding("n", "add_sentence", "New"),
        Binding("r", "sample_entries", show=False),
        Binding("e", "export", show=False),
    ]
    _entries: Sequence[Entry] = ()
    _topic = ""
    _topic_texts: frozenset[str] = frozenset()
    """The sentences that practise `_topic`."""

    def build_rows(self) -> int:
        self._entries = [entry for entry in self.lesson.entries if not self._topic or entry.text in self._topic_texts]
        return len(self._entries)

    def get_cells(self, index: int) -> Sequence[Cell]:
        entry = self._entries[index]
        checkbox = ("[✓]", "exact") if entry.is_selected else (" - " if entry.skip_reason else "[ ]", "muted")
        return checkbox, (entry.text, "" if entry.is_selected else "muted"), (str(len(entry.text.split())), "muted")

    def get_details(self, index: int) -> Rows:
        entry = self._entries[index]
        rows: Rows = [("Sentence", style_text(entry.text, "bold"))]
        if entry.skip_reason:
            rows.append(("No item", style_text(f"A sentence {entry.skip_reason}", "$text-warning")))
        if entry.item:
            rows.append(("Pupils see", style_text(entry.item.prompt)))
            rows += [
                ("Also right", style_text(order, MUTED)) for order in entry.list_orders(entry.item.constraints.prompt)
            ]
        return rows

    def get_status_message(self) -> str:
        selected_count = sum(entry.is_selected for entry in self.lesson.entries)
        message = f"{selected_count} of {format_count(len(self.lesson.entries), 'sentence')} ticked"
        return f"{message} · topic: {self._topic}" if self._topic else message

    @on(VirtualTable.RowActivated)
    def _complete_step(self) -> None:
        self.post_message(self.Completed())

    def action_toggle_entry(self) -> None:
        entry = self._entries[self.table.cursor_row]
        if not entry.skip_reason:
            self.session.edit_lesson(self.lesson.with_entries([replace(entry, is_selected=not entry.is_selected)]))
        self.table.action_move_cursor(1)

    def action_toggle_all(self) -> None:
        """Select all listed sentences or, if they are selected, none."""
        is_complete = all(entry.is_selected or entry.skip_reason for entry in self._entries)
        self._select_entries([] if is_complete else self._entries)

    def action_sample_entries(self) -> None:
        usable_entries = [entry for entry in self._entries if not entry.skip_reason]
        self._select_entries(sample(usable_entries, min(SAMPLE_SIZE, len(usable_entries))))

    def _select_entries(self, entries: Sequence[Entry]) -> None:
        self.session.edit_lesson(self.lesson.with_selection({entry.text for entry in entries}))

    def action_add_sentence(self) -> None:
        message = "Type a sentence. Slashes make your own tiles:\nMy brother / is / always / late."
        self.app.push_screen(PromptDialog("New sentence", message, ""), self._add_sentence)

    def _add_sentence(self, text: str | None) -> None:
        if not text:
            return
        try:
            entry = create_entry(self.lesson, text)
        except InputError as error:
            self.view.show_error(str(error))
            return
        if (known_entry := self.lesson.find_entry(entry.text)) and known_entry.item:
            self.view.show_info("The lesson has this sentence already. Its tiles can be changed in the next step.")
            entry = replace(known_entry, is_selected=True)
        self._topic = ""
        self.session.edit_lesson(self.lesson.with_entries([entry]))
        self.refresh_rows()
        self.table.set_cursor_row([listed.text for listed in self._entries].index(entry.text))

    def action_select_topic(self) -> None:
        lesson = self.lesson

        def find_topics(job: Job) -> None:
            texts_by_topic: dict[str, set[str]] = {}
            for index, (entry, topics) in enumerate(iter_topics(lesson, job.check_cancelled)):
                for topic in topics:
                    texts_by_topic.setdefault(topic, set()).add(entry.text)
                if job.should_report_progress():
                    message = f"Finding topics: {index:,} of {len(lesson.entries):,} sentences"
                    job.post(self.view.status.set_message, message)
            job.post(self._show_topic_picker, texts_by_topic)

        self.view.status.start_job(find_topics)

    def _show_topic_picker(self, texts_by_topic: dict[str, set[str]]) -> None:
        def apply_topic(topic: str | None) -> None:
            if topic is not None:
                self._topic, self._topic_texts = topic, frozenset(texts_by_topic.get(topic, ()))
                if topic:
                    self.session.edit_lesson(self.lesson.with_selection(self._topic_texts))
            self.refresh_rows()

        if not (self.view.display and self.display and len(self.app.screen_stack) == 1):
            return
        counts = {topic: len(texts) for topic, texts in texts_by_topic.items()}
        self.app.push_screen(TopicPicker(counts), apply_topic)
