"""Distinguishes the columns of pupils' answers from those with the same words: prompts, right answers and feedback."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from ceskevety_tui.exercises.classes.questions import QuestionIndex, WordBag
from ceskevety_tui.formats.tables.cells import extract_words, is_similar, is_tiled, parse_item_number
from ceskevety_tui.formats.tables.columns import Column
from ceskevety_tui.formats.tables.headers import HeaderVocabulary, extract_header_words

MAX_PROFILED_VALUES = 200
MIN_ITEM_RATIO = 0.6
"""A column belongs to one item if more than this fraction of its answers do."""


def extract_header_marker(header: str) -> str:
    """Return what a form adds to a question to head a related column: `Points - …` or `… [Score]`; else `header`."""
    match = re.search(r"\[([^\[\]]+)\]$", header) or re.match(r"([^\W\d][\w ]*) [-–] ", header)
    return match[1] if match else header


class ColumnProfile:
    """The features that indicate whether `column` holds pupils' answers to the questions of `question_index`."""

    def __init__(self, column: Column, question_index: QuestionIndex, vocabulary: HeaderVocabulary) -> None:
        self.column, self.question_index = column, question_index
        values = column.values[:MAX_PROFILED_VALUES]
        self.groups = Counter(filter(None, map(question_index.find_group, values)))
        self._is_mostly_answers = 2 * self.groups.total() > len(values)
        # The words of an item in a header, such as `name` or `right`, say nothing about the column.
        self._header_group = question_index.find_group(column.header, min_overlap=0.4)
        label = " ".join(word for word in extract_header_words(column.header) if word not in (self._header_group or ()))
        marker = extract_header_marker(column.header)
        label = marker if marker != column.header and vocabulary.is_label(marker) else label
        self._kinds = vocabulary.get_kinds(label)
        self._has_other_role = not self._kinds.isdisjoint(["key", "metadata"])
        self.is_excluded = (
            self._has_other_role
            and vocabulary.is_label(label, "key", "metadata", "answer", "name")
            or vocabulary.is_label(label, "name", "identifier")
            and not self._is_mostly_answers
        )

    @cached_property
    def group(self) -> WordBag | None:
        """The words of the column's item, by its cells or else its header. None if it has several items, or none."""
        if self.groups:
            [(group, count)] = self.groups.most_common(1)
            return group if count > MIN_ITEM_RATIO * self.groups.total() else None
        question = self.question_index.by_number.get(parse_item_number(self.column.header) or -1)
        if any(re.search(r"\d", value) for value in self.column.values):
            return None
        return self.question_index.find_group(question.keys[0]) if question else self._header_group

    @cached_property
    def is_varying(self) -> bool:
        """Whether the filled rows differ for one item, which a prompt or a right answer never does."""
        return len(set(self.column.values)) > len(self.groups) > 0

    @property
    def is_prompt(self) -> bool:
        return not self.is_varying and self.column.compute_ratio(is_tiled) > 0.5 and "answer" not in self._kinds

    @property
    def is_likely_key_or_prompt(self) -> bool:
        """Whether the column is the same for all pupils, and headed as a key or as a prompt."""
        has_key_or_prompt_header = self._has_other_role or "shuffled" in self._kinds and self.is_prompt
        return not self.is_varying and has_key_or_prompt_header

    @property
    def has_answer_header(self) -> bool:
        return "answer" in self._kinds and not self._has_other_role

    @cached_property
    def rank_key(self) -> tuple[bool, ...]:
        """The sort key among the columns of one item. The greatest is the answer column."""
        return (
            not self._has_other_role,
            self.is_varying and self._is_mostly_answers,
            self.has_answer_header,
            self.is_varying,
            not self.is_prompt,
            "shuffled" not in self._kinds,
            bool(self.groups),
            len(self.column.values) < len(self.column.cells),
        )

    def has_same_items(self, other: ColumnProfile) -> bool:
        """Whether the two columns hold the same item in most of the rows that fill both."""
        cells = zip(self.column.cells[:MAX_PROFILED_VALUES], other.column.cells, strict=False)
        pairs = [pair for pair in cells if all(map(self.question_index.find_group, pair))]
        return 2 * sum(is_similar(*pair) for pair in pairs) > len(pairs)


def select_answer_columns(
    profiles: Sequence[ColumnProfile], question_index: QuestionIndex, has_column_selection: bool
) -> list[list[Column]]:
    """Return the best column for each item; or two such lists, if columns tie; or none, if no column has answers.

    `has_column_selection` says that the user has named the columns of `profiles`.
    """
    # A selected range may also span points and feedback, which only a mix of columns or their number reveals.
    is_uniform = len({profile.is_excluded for profile in profiles}) == 1
    if has_column_selection and is_uniform and len(profiles) <= len(question_index.by_number):
        return [[profile.column for profile in profiles]]
    profiles = [profile for profile in profiles if not profile.is_excluded]
    if not any(profile.groups for profile in profiles):
        return [[profile.column] for profile in profiles if profile.has_answer_header][:1]
    selected: list[ColumnProfile] = []
    replacements: dict[ColumnProfile, ColumnProfile] = {}
    for competitors, item_count in _group_competing_columns(profiles, question_index):
        ranked = sorted(competitors, key=lambda profile: profile.rank_key, reverse=True)
        best = [profile for profile in ranked[:item_count] if not profile.is_likely_key_or_prompt]
        if not best and ranked[0].groups:
            return []
        selected += best
        for competitor in ranked[item_count:] if best else ():
            if (
                competitor.groups
                and competitor.rank_key == best[-1].rank_key
                and _have_different_words(competitor.column, best[-1].column)
            ):
                replacements.setdefault(best[-1], competitor)
    alternatives = [selected, [replacements.get(profile, profile) for profile in selected]]
    return [sorted((profile.column for profile in option), key=lambda column: column.index) for option in alternatives]


def _group_competing_columns(
    profiles: Sequence[ColumnProfile], question_index: QuestionIndex
) -> list[tuple[list[ColumnProfile], int]]:
    """Return the sets of columns that compete for the same items, each with the number of those items."""
    mixed: list[list[ColumnProfile]] = []
    by_group: dict[WordBag, list[ColumnProfile]] = defaultdict(list)
    has_mixed_columns = any(profile.groups and not profile.group for profile in profiles)
    for profile in sorted(profiles, key=lambda profile: profile.group is not None):
        if competitors := next((competitors for competitors in mixed if competitors[0].has_same_items(profile)), None):
            competitors.append(profile)
        elif profile.groups and (not profile.group or has_mixed_columns and profile.has_answer_header):
            mixed.append([profile])
        elif profile.group and (profile.groups or not has_mixed_columns):
            by_group[profile.group].append(profile)
    return [(competitors, 1) for competitors in mixed] + [
        (competitors, len(question_index.groups[bag])) for bag, competitors in by_group.items()
    ]


def _have_different_words(first: Column, second: Column) -> bool:
    return list(map(extract_words, first.cells)) != list(map(extract_words, second.cells))
