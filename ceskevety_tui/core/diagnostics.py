"""Messages about an input that do not stop its processing."""

from collections.abc import Callable
from enum import Enum, StrEnum, auto
from typing import NamedTuple, Self


class Severity(Enum):
    INFO = auto()
    """Describes how the input is read."""
    WARNING = auto()
    """Something is guessed or ignored, and the rest is processed."""
    ERROR = auto()
    """The span is not processed."""


class DiagnosticCode(StrEnum):
    """The cause of a diagnostic. For a `SkippedLine`, it is the reason for skipping."""

    INPUT_FORMAT = auto()
    DETECTED_LANGUAGE = auto()
    IGNORED_CONTENT = auto()
    UNKNOWN_TAGS = auto()
    UNANSWERED_ITEMS = auto()
    INVALID_SETTINGS = auto()
    TOO_LONG = auto()
    UNKNOWN_LANGUAGE = auto()
    MALFORMED_LINE = auto()
    REFERENCE_MISMATCH = auto()
    MISSING_REFERENCE = auto()
    UNSATISFIABLE_CONSTRAINT = auto()
    INVALID_ANSWER = auto()


class SourceSpan(NamedTuple):
    """The part of an input that a message concerns."""

    file: str = ""
    line: int = 0
    """From 1, or 0 for the whole file."""

    def prefix_message(self, message: str) -> str:
        location = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else ""]))
        return f"{location}: {message}" if location else message


class Diagnostic(str):
    """A message with a code, a severity and a span.

    Its string value is the message prefixed with the span, since the public `notify` callbacks receive strings.
    """

    code: DiagnosticCode
    message: str
    severity: Severity
    span: SourceSpan

    def __new__(
        cls, code: DiagnosticCode, message: str, severity: Severity = Severity.WARNING, file: str = "", line: int = 0
    ) -> Self:
        span = SourceSpan(file, line)
        self = super().__new__(cls, span.prefix_message(message))
        self.code, self.message, self.severity, self.span = code, message, severity, span
        return self

    def __reduce__(self) -> tuple[object, ...]:
        return Diagnostic, (self.code, self.message, self.severity, *self.span)

    def with_file(self, file: str) -> Diagnostic:
        return Diagnostic(self.code, self.message, self.severity, file, self.span.line)

    def with_consequence(self, consequence: str = "left as it is") -> Diagnostic:
        """Return an error with `consequence` appended to its message, and any other diagnostic unchanged."""
        if self.severity is not Severity.ERROR:
            return self
        return Diagnostic(self.code, f"{self.message}, so {consequence}", self.severity, *self.span)


type DiagnosticHandler = Callable[[Diagnostic], None]
