"""Sentences that break a hard rule, and helpers that summarize reports."""

from ceskevety_tui import check

ADVERB_ERROR, ADVERB_CORRECTION = "She drinks always tea.", "She always drinks tea."
QUESTION_ERROR = "Tell me where is he."
CLITIC_ERROR, CLITIC_CORRECTION = "Včera koupili jsme žlutý stůl.", "Včera jsme koupili žlutý stůl."


def list_locations(*paths, **options):
    """Return the file and the line of each finding of `check`."""
    reports = check(*paths, **options)
    assert [report.error for report in reports if report.error] == []
    return [(report.path.as_posix(), finding.move.line) for report in reports for finding in report.findings]


def list_rules(*paths, **options):
    return [finding.move.kind for report in check(*paths, **options) for finding in report.findings]
