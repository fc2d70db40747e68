"""The translator experiment of the thesis's section 5.3: each method reorders machine translation output."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticCode, DiagnosticHandler
from ceskevety_tui.core.errors import InputError, SettingError
from ceskevety_tui.core.sentence import Sentence
from ceskevety_tui.evaluation.experiments import ExperimentResults, build_example_table
from ceskevety_tui.evaluation.metrics import BleuScorer, compute_bleu
from ceskevety_tui.evaluation.runs import is_reordered
from ceskevety_tui.formats.lines import LineStream
from ceskevety_tui.formats.tables.best_cells import mark_best_cells
from ceskevety_tui.formats.tables.cells import is_sentence
from ceskevety_tui.formats.tables.columns import Column, Roles, RowKind, Selection, describe_roles, infer_columns
from ceskevety_tui.formats.tables.delimited import Row
from ceskevety_tui.formats.tables.reading import SourceTable, load_lines, read_table
from ceskevety_tui.formats.tables.writing import Table
from ceskevety_tui.ordering.registry import METHODS, list_available_methods
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.pipeline.orderer import Orderer
from ceskevety_tui.text.display import format_count
from ceskevety_tui.text.line_parsing import normalize_text
from ceskevety_tui.text.tokenization import get_tokenizer

TRANSLATION_ROLES = ("sources", "translations", "references")


class Translation(NamedTuple):
    source: str
    output: str
    reference: str = ""


class TranslationSchema:
    """Roles by position: `sources`, `translations` and optionally `references`."""

    selectable_roles = ()

    def classify_row(self, table: SourceTable, row: Row, rows_below: Sequence[Row]) -> RowKind:
        if len(row.filled_cells) == 1 and table.width > 1 and not is_sentence(row.filled_cells[0]):
            return "title"
        has_label = any(table.vocabulary.is_label(cell, "source") for cell in row.cells)
        return "header" if has_label and not any(map(is_sentence, row.cells)) else "record"

    def assign_roles(self, table: SourceTable, columns: Sequence[Column], column_selection: Selection) -> list[Roles]:
        text_columns = [column for column in columns if column.has_text]
        text_columns.sort(key=lambda column: column.header != "" and "source" not in column.kinds)
        roles = {role: [column] for role, column in zip(TRANSLATION_ROLES, text_columns, strict=False)}
        return [roles] if 2 <= len(text_columns) <= len(TRANSLATION_ROLES) else []


def load_translations(paths: Sequence[Path], encoding: str | None, notify: DiagnosticHandler) -> list[Translation]:
    """Load one table of sources, translations and optional references, or those columns as aligned files."""
    if len(paths) > len(TRANSLATION_ROLES):
        raise SettingError(
            f"--translations takes at most 3 files (sources, translations, references), got {len(paths)}"
        )
    streams = [load_lines(path, encoding, notify) for path in paths]
    if len(streams) > 1:
        return _align_files(streams)
    requirement = "a row must have a source, a translation and an optional reference, separated by tabs"
    if not (mapping := infer_columns(read_table(streams[0]), TranslationSchema())):
        raise InputError(requirement, file=streams[0].name)
    if ignored := mapping.describe_ignored(include_header=True):
        message = f"{describe_roles(mapping.roles)}; ignored: {', '.join(ignored)}"
        notify(Diagnostic(DiagnosticCode.IGNORED_CONTENT, message, file=streams[0].name))
    indices = [index for role in TRANSLATION_ROLES for index in mapping.get_indices(role)]
    if short_row := next((row for row in mapping.records if len(row.cells) <= indices[1]), None):
        raise InputError(requirement, short_row.line.number, streams[0].name)
    return [Translation(*map(row.get_cell, indices)) for row in mapping.records]


def _align_files(streams: Sequence[LineStream]) -> list[Translation]:
    columns = ["\n".join(line.stripped for line in stream).rstrip("\n").split("\n") for stream in streams]
    if len({len(column) for column in columns}) > 1:
        line_counts = " and ".join(
            f"{stream.name} has {len(column)}" for stream, column in zip(streams, columns, strict=True)
        )
        raise InputError(f"the files must have the same number of lines, but {line_counts}")
    return [Translation(*row) for row in zip(*columns, strict=True) if any(row)]


def run_translator_experiment(pack: Pack, translations: Sequence[Translation]) -> ExperimentResults:
    """Reorder each translation with every method and with `repair`, and score the outputs against the references."""
    methods, tokenizer = list_available_methods(pack), get_tokenizer(pack.conventions)
    texts = [translation.output for translation in translations]
    sentences = [Sentence(tuple(tokenizer.split(normalize_text(text))), source_text=text) for text in texts]
    results = {method: list(Orderer(pack, method).run(sentences)) for method in methods}
    results["repair"] = list(Orderer(pack, methods[-1]).run(texts, "repair"))
    outputs, changed_counts = {"translation": texts}, {"translation": 0}
    for label, system_results in results.items():
        outputs[label] = [result.text if is_reordered(result) else result.sentence.text for result in system_results]
        changed_counts[label] = sum(map(is_reordered, system_results))
    scorer = BleuScorer()
    bleu_cells = mark_best_cells([_format_bleu(scorer, texts, translations) for texts in outputs.values()])
    rows = [[label, str(changed_counts[label]), cell] for label, cell in zip(outputs, bleu_cells, strict=True)]

    def build_records(labels: Sequence[str]) -> list[list[str]]:
        return [
            [translation.source, *(outputs[label][index] for label in labels)]
            for index, translation in enumerate(translations)
        ]

    title = f"Section 5.3, {pack.name}: the translator experiment, on {format_count(len(translations), 'sentence')}"
    thesis_labels = ["translation", *(method for method in methods if METHODS[method].counts_sources)]
    all_records = build_records(list(outputs))
    headers, note = ["method", "sentences changed", "BLEU"], "BLEU is against the reference, case-blind."
    examples_title = f"Table 5.13, {pack.name}: the first records"
    tables = [
        Table(title, headers, rows, note, "translator-totals"),
        build_example_table(examples_title, "translator-examples", ["source", *outputs], all_records),
    ]
    records = {"translator": build_records(thesis_labels), "translator-all-methods": all_records}
    return ExperimentResults(tables, records)


def _format_bleu(scorer: BleuScorer, outputs: Sequence[str], translations: Sequence[Translation]) -> str:
    """Return the corpus BLEU of the outputs whose translations have a reference, or `-` if none has."""
    counts = [
        scorer.compute_counts(output, translation.reference)
        for output, translation in zip(outputs, translations, strict=True)
        if translation.reference
    ]
    return f"{compute_bleu(np.sum(counts, 0).tolist()):.1f}" if counts else "-"
