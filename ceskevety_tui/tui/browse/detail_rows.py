"""The content of Browse's detail pane."""

from collections.abc import Sequence

from textual.content import Content
from textual.style import Style

from ceskevety_tui.core.diagnostics import Severity
from ceskevety_tui.core.result import Correction
from ceskevety_tui.core.sentence import Segment
from ceskevety_tui.tui.browse.listing import ResultEntry
from ceskevety_tui.tui.formatting.grades import GRADE_COLORS, format_match, format_similarity_index
from ceskevety_tui.tui.formatting.results import describe_miss, format_move, format_verdict, underline_moves
from ceskevety_tui.tui.formatting.text import MUTED, Rows, capitalize_message, format_percent, style_text

SEPARATOR = style_text(" · ", MUTED)


def build_input_rows(sentence: Segment) -> Rows:
    rows: Rows = [("Input", style_text(sentence.text))]
    if sentence.original:
        rows.append(("Original", style_text(" ".join(sentence.original))))
    return rows


def build_reconstruction_rows(entry: ResultEntry, tag_descriptions: Sequence[str] = ()) -> Rows:
    """Describe a reconstruction. `tag_descriptions` has an item for each input word, or is empty."""
    result, match, sentence = entry.result, entry.match, entry.result.sentence
    input_row = "Input", style_text(sentence.text)
    rows: Rows = []
    if diagnostic := sentence.diagnostic:
        message = capitalize_message(diagnostic.with_consequence().message)
        if diagnostic.severity is Severity.ERROR:
            return [("Skipped", style_text(f"{message}.", "$text-warning")), input_row]
        rows.append(("Problem", style_text(message, "$text-warning")))
    if match:
        reconstruction, original = format_match(match)
        rows += [("Result", reconstruction), ("Original", original)]
    else:
        rows.append(("Result", style_text(result.text, "bold")))
    if attributes := _format_attributes(entry):
        rows.append(("Index" if match else "", SEPARATOR.join(attributes)))
    if note := describe_miss(result, match, entry.validity):
        rows.append(("Note", style_text(capitalize_message(note))))
    rows.append(input_row)
    if len(result.alternatives) > 1:
        for index, alternative in enumerate(result.alternatives):
            symbol = "●" if index == result.selected_index else "○"
            label = f"{symbol} {index + 1} {format_percent(alternative.probability):>4}"
            rows.append(_build_option_row(index, label, style_text(alternative.text)))
    if tag_descriptions:
        tagged_words = (
            style_text(sentence.words[index]) + style_text(f": {tag_descriptions[index]}", MUTED)
            for index in result.order
        )
        rows.append(("Tags", SEPARATOR.join(tagged_words)))
    return rows


def _format_attributes(entry: ResultEntry) -> list[Content]:
    """Return the similarity index, the confidence and the edit marker, omitting those that do not apply."""
    attributes = []
    if entry.match:
        text, grade_name = format_similarity_index(entry.similarity_index)
        attributes.append(style_text(f"{text} {grade_name}", GRADE_COLORS[grade_name]))
    if entry.result.confidence is not None:
        attributes.append(style_text(f"sure {format_percent(entry.result.confidence)}"))
    if entry.result.selected_index:
        attributes.append(style_text("chosen by hand", "$text-accent"))
    return attributes


def build_correction_rows(entry: ResultEntry, is_editable: bool) -> Rows:
    """Describe a correction. If `is_editable` is true, each move has a checkbox."""
    if not isinstance(entry.result, Correction):
        verdict = style_text("not judged: a heading, a fragment or code", MUTED)
        return [("Verdict", verdict), *build_input_rows(entry.result.sentence)]
    moves, applied_moves = entry.moves, entry.result.moves
    rows: Rows = [
        ("Verdict", format_verdict(entry.method_result)),
        ("Input", underline_moves(entry.result.sentence.text, moves, is_applied=False)),
    ]
    for index, move in enumerate(moves):
        checkbox = "☑" if move in applied_moves else "☐"
        description = format_move(move, is_rejected=move.is_sure and move not in applied_moves)
        rows.append(_build_option_row(index, f"{checkbox} {index + 1}" if is_editable else "Why", description))
    if applied_moves:
        corrected_text = underline_moves(entry.result.text, applied_moves, is_applied=True)
        rows.append(("Repaired" if is_editable else "Better", corrected_text))
    return rows


def _build_option_row(index: int, label: str, text: Content) -> tuple[Content, Content]:
    """Return a row that selects the option `index` when it is clicked."""
    click_style = Style.from_meta({"@click": f"app.select_option({index})"})
    return style_text(label, MUTED).stylize(click_style), text.stylize(click_style)
