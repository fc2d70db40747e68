"""Writes the marks of a class."""

import json
from collections.abc import Sequence
from typing import TextIO

from ceskevety_tui.exercises.classes.marking import MarkedResponse
from ceskevety_tui.exercises.classes.totals import build_class_tables
from ceskevety_tui.formats.registry import TEXT_TABLE_FORMATS
from ceskevety_tui.formats.tables.writing import write_dictionaries, write_tables


def write_marks(responses: Sequence[MarkedResponse], stream: TextIO, output_format: str) -> None:
    """Write one of REPORT_FORMATS: the totals as text tables, or else one record per response."""
    if output_format == "json":
        stream.writelines(json.dumps(response.to_json(), ensure_ascii=False) + "\n" for response in responses)
    elif output_format in TEXT_TABLE_FORMATS:
        write_tables(build_class_tables(responses), stream, output_format)
    else:
        write_dictionaries([response.to_row() for response in responses], stream, output_format)
