"""The check of one file: reads its sentences, collects their findings, and applies those."""

from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path

from ceskevety_tui.checking.config import CheckConfig
from ceskevety_tui.checking.discovery import DOCUMENT_SUFFIXES, Target
from ceskevety_tui.checking.reports import FileReport
from ceskevety_tui.checking.rule_names import FALLBACK_RULE
from ceskevety_tui.checking.suppression import SuppressionFilter
from ceskevety_tui.core.diagnostics import DiagnosticCode
from ceskevety_tui.core.errors import EmptyInputError, InputError, OutputError
from ceskevety_tui.core.result import Result
from ceskevety_tui.core.sentence import Segment, flatten_passages
from ceskevety_tui.formats.atomic import open_atomic
from ceskevety_tui.formats.documents.model import MAX_DOCUMENT_BYTES, Document, Finding
from ceskevety_tui.formats.lines import read_bytes
from ceskevety_tui.formats.registry import DOCUMENT_FORMATS, find_formats, get_suffix
from ceskevety_tui.pipeline.inputs import open_input
from ceskevety_tui.text.tokens import is_word


class FileCheck:
    """The state of one file in a run. Its sentences are read ahead of their results."""

    def __init__(self, target: Target, config: CheckConfig) -> None:
        self._target, self._config = target, config
        self._report = FileReport(target.path)
        self._document = Document("")
        self._suppression_filter = SuppressionFilter(self._document, target.settings)
        self._findings: list[Finding] = []
        self._word_count = self._foreign_word_count = 0

    @property
    def path(self) -> Path:
        return self._target.path

    def get_completed_fraction(self, line_number: int) -> float:
        return line_number / len(self._document.line_starts)

    def iter_sentences(self) -> Iterator[Segment]:
        """Yield the sentences to judge. An InputError ends them, and is stored for the report."""
        try:
            for segment in flatten_passages(self._open_document()):
                if segment.is_judged:
                    self._word_count += sum(map(is_word, segment.words))
                    yield segment
                elif (diagnostic := segment.diagnostic) and diagnostic.code is DiagnosticCode.UNKNOWN_LANGUAGE:
                    self._foreign_word_count += len(segment.source_text.split())
                elif diagnostic:
                    self._report.warnings.append(diagnostic.with_file(str(self.path)).with_consequence("not checked"))
        except EmptyInputError:
            pass
        except InputError as error:
            error.file = str(self.path)
            self._report.error = str(error)

    def _open_document(self) -> Iterator[Segment]:
        path, source, settings = self._target
        format_name = self._config.format or next(iter(find_formats(path, DOCUMENT_FORMATS)), None)
        if not format_name and (suffix := get_suffix(path)) and suffix not in DOCUMENT_SUFFIXES and path.exists():
            raise InputError(f"{suffix} is not a supported document format; to read it as text, use --format plain")
        opened = open_input(
            source, settings.language, format=format_name, encoding=self._config.encoding, as_document=True
        )
        assert opened.document
        self._document, self._suppression_filter = opened.document, SuppressionFilter(opened.document, settings)
        return opened.sentences

    def add_result(self, result: Result) -> None:
        for finding in self._document.iter_findings([result]):
            finding = finding._replace(move=finding.move._replace(kind=finding.move.kind or FALLBACK_RULE))
            if not self._suppression_filter.is_suppressed(finding):
                self._findings.append(finding)

    def complete_report(self) -> FileReport:
        """Return the report after the last result. With `CheckConfig.fix`, the findings are applied first."""
        report = self._report
        if report.error:
            return report
        if self._foreign_word_count > self._word_count:
            # The few sentences that pass for a supported language are probably misdetected.
            report.warnings = [f"{self.path}: in an unsupported language (override with -l), so not checked"]
            return report
        findings = [finding for finding in self._findings if finding.move.is_sure or self._config.include_suggestions]
        report.is_checked, report.word_count = True, self._word_count
        report.omitted_suggestion_count = len(self._findings) - len(findings)
        if findings:
            report.findings, report.document = sorted(findings, key=attrgetter("start")), self._document
            try:
                report.is_fixed = self._config.fix and self._write_fixes(findings)
            except (InputError, OutputError) as error:
                report.error = str(error)
        return report

    def _write_fixes(self, findings: list[Finding]) -> bool:
        """Replace the file atomically, and return True. Raises OutputError if that would lose any of its content."""
        content = self._document.apply_findings(findings)
        if not self.path.is_file():
            raise OutputError(f"cannot fix {self.path}: it is not a regular file")
        if read_bytes(self.path, MAX_DOCUMENT_BYTES) != self._document.apply_findings([]):
            raise OutputError(f"cannot fix {self.path}: its content differs from what was checked")
        with open_atomic(self.path) as stream:
            stream.buffer.write(content)
        return True
