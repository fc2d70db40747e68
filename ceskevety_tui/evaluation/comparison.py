"""The sentence-by-sentence comparison of systems."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ceskevety_tui.core.result import Result
from ceskevety_tui.core.similarity import classify_match, find_reference_rank
from ceskevety_tui.evaluation.relations import ReferenceTrees
from ceskevety_tui.evaluation.runs import InvalidOutput, Run, have_different_orders
from ceskevety_tui.formats.tables.writing import Table
from ceskevety_tui.packs.pack import Pack

type ComparisonRow = dict[str, Any]
"""The keys are `line`, `original` and, for each system, its label alone and followed by the name of a field.

The label holds the system's text. The fields are `index`, the similarity index; `rank`, that of the reference among
the alternatives; `order`, the validity label; `invalid`, why the output is invalid; and `misplaced`, the words that
are on the wrong side of their heads.
"""


class SentenceComparison(NamedTuple):
    rows: list[ComparisonRow]
    runs: Sequence[Run]
    build_summary: Callable[[], list[Table]]
    """Returns the tables that follow the rows in the text formats."""


def build_comparison_rows(
    runs: Sequence[Run],
    only_disagreements: bool = False,
    grading_pack: Pack | None = None,
    trees: ReferenceTrees | None = None,
) -> list[ComparisonRow]:
    """Return a row per sentence with each system's text and similarity index. `runs[0]` is the unchanged input.

    With `grading_pack`, each inexact result has a validity label, and with `trees`, its misplaced words.
    """
    rows = []
    mismatches: list[tuple[ComparisonRow, str, Result]] = []
    errors = (
        {run.system: trees.find_errors(trees.score_results(run.results)["side"]) for run in runs[1:]} if trees else {}
    )
    for index, baseline in enumerate(runs[0].results):
        if only_disagreements and not have_different_orders(run.results[index] for run in runs[1:]):
            continue
        sentence = baseline.sentence
        row: ComparisonRow = {"line": sentence.line, "original": " ".join(sentence.original) or None}
        row |= {"input": baseline.text, "input index": runs[0].similarity_indexes[index]}
        for run in runs[1:]:
            label, result = run.system.label, run.results[index]
            is_invalid = isinstance(result, InvalidOutput)
            row |= {label: result.text, f"{label} index": run.similarity_indexes[index]}
            if sentence.reference and (result.confidence is not None or len(result.alternatives) > 1):
                row[f"{label} rank"] = find_reference_rank(result)
            if run.system.is_external:
                row[f"{label} invalid"] = result.reason if isinstance(result, InvalidOutput) else None
            if trees:
                arcs = [] if is_invalid else errors[run.system].get(index, [])
                row[f"{label} misplaced"] = ", ".join(trees.describe_arc(arc, index) for arc in arcs) or None
            if grading_pack:
                row[f"{label} order"] = None
                if run.similarity_indexes[index] and not is_invalid:
                    mismatches.append((row, label, result))
        rows.append(row)
    if grading_pack:
        from ceskevety_tui.exercises.grading.result_validity import classify_results

        validities = classify_results([result for *_, result in mismatches], grading_pack)
        for (row, label, _), validity in zip(mismatches, validities, strict=True):
            row[f"{label} order"] = validity or None
    return rows


def build_comparison_table(rows: Sequence[ComparisonRow], runs: Sequence[Run]) -> Table:
    """Return a table with a row per sentence and system, since sentences are too wide for a column per system."""
    table_rows: list[list[str]] = []
    for row in rows:
        if table_rows:
            table_rows.append(["", "", "", ""])
        table_rows.append([str(row["line"]), *_format_result_cells(row, "input")])
        table_rows += [["", *_format_result_cells(row, run.system.label)] for run in runs[1:]]
        if row["original"]:
            table_rows.append(["", "original", "", row["original"]])
    return Table("", ["line", "method", "index", "sentence"], table_rows)


def _format_result_cells(row: ComparisonRow, label: str) -> list[str]:
    """Return the method, index and sentence cells of the system `label`."""
    similarity_index, rank, validity = (row.get(f"{label} {name}") for name in ("index", "rank", "order"))
    if reason := row.get(f"{label} invalid"):
        return [label, "invalid", f"{row[label]}  ({reason})".lstrip()]
    remarks = []
    if validity:
        remarks.append(f"{validity} order")
    if similarity_index and rank:
        remarks.append(f"original no. {rank}")
    if misplaced := row.get(f"{label} misplaced"):
        remarks.append(f"misplaced: {misplaced}")
    index_cell = "" if similarity_index is None else f"{similarity_index} {classify_match(similarity_index)}"
    return [label, index_cell, f"{row[label]}  ({', '.join(remarks)})" if remarks else row[label]]


def iter_comparison_lines(table: Table) -> Iterator[str]:
    """Yield the table as aligned lines. `Table.format_text` would take minutes for a large file."""
    rows = [table.headers, *table.rows]
    line_width, method_width = (max(len(row[column]) for row in rows) for column in (0, 1))
    for line, method, similarity_index, sentence in rows:
        yield f"{line:>{line_width}}  {method:<{method_width}}  {similarity_index:<12}  {sentence}".rstrip() + "\n"
