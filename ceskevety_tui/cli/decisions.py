"""The teacher's decisions on the command line: `mark --accept`, `--reject` and `--decide`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from ceskevety_tui.cli.console import print_diagnostic
from ceskevety_tui.cli.inputs import InputOptions
from ceskevety_tui.exercises.classes.answer_groups import group_answers
from ceskevety_tui.exercises.classes.key_updates import KeyUpdater
from ceskevety_tui.exercises.classes.marking import MarkedResponse
from ceskevety_tui.exercises.decisions import Decision, Status, format_answer, parse_decisions
from ceskevety_tui.exercises.keys import Key
from ceskevety_tui.packs.pack import open_pack
from ceskevety_tui.text.display import format_count

STATUS_BY_REPLY: dict[str, Status] = {"y": "accepted", "n": "wrong"}


def open_key(key_path: Path | None, options: InputOptions) -> KeyUpdater:
    if not key_path:
        raise click.UsageError("decisions are saved in the key, so give its file with --key")
    return KeyUpdater(key_path, open_pack(options.language).conventions if options.language else None, options.encoding)


def save_listed_decisions(key: KeyUpdater, accepted: Iterable[str], rejected: Iterable[str]) -> None:
    decisions = [
        *parse_decisions(accepted, "accepted", key.questions),
        *parse_decisions(rejected, "wrong", key.questions),
    ]
    if decisions:
        _report_saved(key, key.save_decisions(decisions))


def prompt_for_decisions(key: KeyUpdater, marked: Sequence[MarkedResponse]) -> int:
    """Ask about each unsure answer, save each decision at once, and return their number. End of input stops asking."""
    groups = [group for group in group_answers(marked) if group.mark.verdict == "unsure"]
    key_texts, saved_count = {question.number: question.keys[0] for question in key.questions}, 0
    for position, group in enumerate(groups, 1):
        names = ", ".join(filter(None, group.names)) or format_count(len(group.names), "pupil")
        print_diagnostic(f"{position} of {len(groups)}: item {group.number}, answered by {names}")
        print_diagnostic(f"  Key:    {key_texts[group.number]}")
        print_diagnostic(f"  Answer: {group.text}")
        choices = click.Choice(["y", "n", "s", "q"], case_sensitive=False)
        try:
            reply = click.prompt(
                "Is it right? [y]es, [n]o, [s]kip, [q]uit", "s", type=choices, show_choices=False, err=True
            )
        except click.Abort as error:
            if isinstance(error.__context__, KeyboardInterrupt):
                raise
            break
        if reply == "q":
            break
        if status := STATUS_BY_REPLY.get(reply):
            text = format_answer(group.text, Key.from_text(key_texts[group.number], open_pack(group.mark.language)))
            saved_count += key.save_decisions([Decision(group.number, text, status)])
    if groups:
        _report_saved(key, saved_count)
    else:
        print_diagnostic("No answer is unsure")
    return saved_count


def _report_saved(key: KeyUpdater, decision_count: int) -> None:
    print_diagnostic(f"Saved {format_count(decision_count, 'decision')} in {key.path}")
