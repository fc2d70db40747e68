"""The export of Browse's results. That of a repair is the document itself."""

from collections.abc import Mapping
from itertools import chain, islice
from typing import TextIO

from ceskevety_tui.core.cancellation import never_cancelled
from ceskevety_tui.core.result import Unchanged
from ceskevety_tui.formats.registry import DOCUMENT_FORMATS, FORMATS, FormatSpec, get_result_formats, get_suffix
from ceskevety_tui.formats.results import write_results
from ceskevety_tui.text.display import format_count
from ceskevety_tui.tui.base.exports import ExportContent, InPlaceSave
from ceskevety_tui.tui.browse.listing import ResultListing
from ceskevety_tui.tui.browse.run import BrowseRun


def build_results_export(listing: ResultListing, run: BrowseRun) -> ExportContent:
    """Return an export of all current results, regardless of the listing's filters."""
    task, input_path, source = run.config.task, run.config.input_path, run.input.source
    exported_entries, results = listing.entries.copy(), listing.snapshot_results()
    if task == "repair":
        # Append the segments that a cancelled run did not process, so that the document is complete.
        remaining_segments = islice(run.input.iter_segments(never_cancelled), len(listing.segment_results), None)
        results = chain(results, map(Unchanged.from_segment, remaining_segments))

    def write_output(stream: TextIO, output_format: str) -> None:
        write_results(
            results,
            stream,
            output_format,
            task,
            source_rows=source.source_rows,
            document=source.document,
            get_encoding=source.get_encoding,
        )

    def mark_as_saved() -> None:
        listing.mark_as_saved(exported_entries)

    formats = get_result_formats(input_path if task == "repair" else None)
    description = format_count(len(exported_entries), "result")
    content = ExportContent(description, "results", formats, write_output, input_path, mark_as_saved)
    if task != "repair" or source.format not in ("plain", *DOCUMENT_FORMATS):
        return content
    native_format = source.format if source.format in formats else "text"
    change_count = sum(len(entry.result.moves) for entry in exported_entries)
    content = content._replace(
        description=f"the document with {format_count(change_count, 'change')}",
        formats=_put_native_format_first(formats, native_format, source.format, get_suffix(input_path)),
    )
    if not run.config.file:
        return content
    stem = input_path.name[: input_path.name.lower().rfind(suffix)] if (suffix := get_suffix(input_path)) else None
    return content._replace(
        default_stem=str(input_path.with_name(f"{stem or input_path.name}.checked")),
        in_place=InPlaceSave(native_format, run.input.file_version),
    )


def _put_native_format_first(
    formats: Mapping[str, FormatSpec], name: str, input_format: str, input_suffix: str
) -> dict[str, FormatSpec]:
    """Return `formats` with `name` as the default, which is described as `input_format` and prefers `input_suffix`."""
    spec = formats[name]
    description = "Text" if input_format == "plain" else FORMATS[input_format].description
    if spec.is_binary:
        description += ", with tracked changes"
    suffixes = tuple(sorted(spec.suffixes, key=lambda suffix: suffix != input_suffix))
    other_formats = {other_name: other_spec for other_name, other_spec in formats.items() if other_name != name}
    return {name: spec._replace(description=description, suffixes=suffixes)} | other_formats
