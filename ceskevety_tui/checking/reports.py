"""The outcome of checking one file, and the totals of a run."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ceskevety_tui.formats.documents.model import Document, Finding
from ceskevety_tui.text.display import format_count


@dataclass
class FileReport:
    """The outcome of checking one file."""

    path: Path
    findings: list[Finding] = field(default_factory=list)
    """In source order, without the suppressed ones. Each `move.kind` is the name of a rule."""
    is_fixed: bool = False
    """Whether `findings` have been applied to the file."""
    error: str = ""
    """Why the file could not be read or written, with its path."""
    warnings: list[str] = field(default_factory=list)
    """A message for each sentence that is too long, or for a file that is in an unsupported language."""
    is_checked: bool = False
    word_count: int = 0
    """The number of words in the sentences that were judged."""
    omitted_suggestion_count: int = 0
    document: Document | None = field(default=None, repr=False)
    """Set if there are findings. Their offsets refer to its text."""

    def list_records(self) -> Sequence[dict[str, object]]:
        """Return a JSON object for each finding."""
        return [self._build_record(finding) for finding in self.findings]

    def _build_record(self, finding: Finding) -> dict[str, object]:
        assert self.document
        move, edit = finding.move, dict[str, object]()
        for name, offset in (("start", finding.start), ("end", finding.end)):
            line, column = self.document.locate_offset(offset)
            edit[name] = {"line": line, "column": column + 1}
        return {
            "file": str(self.path),
            "line": move.line,
            "column": move.column,
            "rule": move.kind,
            "before": move.before,
            "after": move.after,
            "reason": move.reason,
            "sure": move.is_sure,
            "fixed": self.is_fixed,
            "sentence": finding.sentence.source_text,
            "edit": edit | {"replacement": finding.replacement},
        }


@dataclass
class Totals:
    """The sums over the reports of a run."""

    file_count: int = 0
    word_count: int = 0
    unfixed_count: int = 0
    fixed_count: int = 0
    omitted_suggestion_count: int = 0
    error_count: int = 0

    def add_report(self, report: FileReport) -> None:
        self.file_count += report.is_checked
        self.word_count += report.word_count
        self.unfixed_count += 0 if report.is_fixed else len(report.findings)
        self.fixed_count += len(report.findings) if report.is_fixed else 0
        self.omitted_suggestion_count += report.omitted_suggestion_count
        self.error_count += bool(report.error)

    def format_summary(self) -> str:
        finding_count = self.unfixed_count + self.fixed_count
        parts = [format_count(finding_count, "finding") if finding_count else "no findings"]
        if self.fixed_count:
            parts.append(f"{self.fixed_count:,} fixed")
        if self.error_count:
            parts.append(format_count(self.error_count, "error"))
        scope = f"{format_count(self.file_count, 'file')} ({format_count(self.word_count, 'word')})"
        summary = f"Checked {scope}: {', '.join(parts)}."
        if self.omitted_suggestion_count:
            summary += f" --all adds {format_count(self.omitted_suggestion_count, 'suggestion')}."
        return summary
