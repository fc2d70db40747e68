"""Serializes rows in the formats, encodings and dialects that spreadsheets and forms export."""

import csv
import io

from ceskevety_tui.formats.tables.workbooks import build_workbook

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1250"]


def save_csv(rows, delimiter=",", encoding="utf-8", line_terminator="\n", quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=line_terminator, quoting=quoting).writerows(rows)
    return text.getvalue().encode(encoding)


def save_randomly(rows, random):
    """Return `rows` as a stream in a random format, under random titles."""
    width = len(rows[0])
    titles = random.choice([[], [], [["Unit 4"]], [["Test: pořádek slov, 7.B"], []], [["Teacher:", "Mrs Hill"], []]])
    padding = random.choice([0, width])
    rows = [title + [""] * (padding - len(title)) for title in titles] + rows + [[""] * width] * random.randrange(2)
    if random.random() < 0.2:
        return io.BytesIO(build_workbook(rows))
    quoting = random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    line_terminator = random.choice(["\n", "\r\n", "\r"])
    return io.BytesIO(save_csv(rows, random.choice(",;\t"), random.choice(ENCODINGS), line_terminator, quoting))
