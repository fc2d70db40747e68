"""The rows of an input table, kept so that a table of results loses none of its columns."""

from collections.abc import Iterable, Iterator, Sequence

from ceskevety_tui.core.result import Result
from ceskevety_tui.core.sentence import Segment
from ceskevety_tui.formats.tables.addresses import format_column
from ceskevety_tui.formats.tables.columns import ColumnMapping
from ceskevety_tui.formats.tables.delimited import Row, Verbatim
from ceskevety_tui.formats.tables.reading import DELIMITERS


class SourceRows:
    """The raw rows of an input table, by line number."""

    def __init__(self, dialect: str, mapping: ColumnMapping) -> None:
        self._dialect, self._mapping = dialect, mapping
        self._rows_by_line: dict[int, Row] = {}
        self.csv_delimiter = ";" if dialect == "semicolons" else ","

    def store_rows(self, rows: Iterable[tuple[Row, Segment]]) -> Iterator[Segment]:
        """Yield the segment of each row, and store the row."""
        for row, segment in rows:
            self._rows_by_line[row.line.number] = row
            yield segment

    @property
    def is_correctable(self) -> bool:
        """Whether results can replace the sentences: these have one column, and the table is not only pairs."""
        is_pairs_only = self._mapping.get_indices("answers") and not self._mapping.ignored_columns
        return len(self._mapping.get_indices("sentences")) == 1 and not is_pairs_only

    def build_corrected_rows(self, results: Iterable[Result]) -> Iterator[Sequence[object]]:
        """Yield the input table, with the text of each result in its sentence's cell."""
        [column] = self._mapping.get_indices("sentences")
        yield from map(self._copy_values, self._mapping.preamble)
        for result in results:
            values = self._copy_values(self._rows_by_line[result.sentence.line])
            if result.text != result.sentence.text:
                values[column] = result.text
            yield values

    def get_extra_headers(self) -> list[str]:
        return [column.header or format_column(column.index) for column in self._mapping.ignored_columns]

    def get_extra_values(self, result: Result) -> list[object]:
        """Return the cells of the result's row that are neither its sentence nor its answers."""
        values = dict(enumerate(self._copy_values(self._rows_by_line[result.sentence.line])))
        return [values.get(column.index) for column in self._mapping.ignored_columns]

    def _copy_values(self, row: Row) -> list[object]:
        if self._dialect in DELIMITERS:
            return [Verbatim(value) for value in row.values]
        return [int(value) if isinstance(value, float) and value.is_integer() else value for value in row.values]
