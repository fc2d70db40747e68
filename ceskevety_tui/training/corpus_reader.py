"""Reads corpus files and directories into training sentences."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticCode
from ceskevety_tui.core.errors import InputError, MessageHandler
from ceskevety_tui.core.sentence import Sentence, flatten_passages
from ceskevety_tui.formats.corpora.sentence_builder import SentenceBuilder
from ceskevety_tui.formats.documents.plain import LineReader
from ceskevety_tui.formats.input_reader import InputReader
from ceskevety_tui.text.conventions import LanguageConfig, normalize_tag
from ceskevety_tui.text.display import format_count
from ceskevety_tui.text.tokenization import get_tokenizer
from ceskevety_tui.training.corpus import Corpus, SentenceRole

PROGRESS_INTERVAL = 250_000
"""The number of sentences between progress messages."""
MAX_MERGED_TOKENS = 9


@dataclass(frozen=True)
class CorpusReader:
    conventions: LanguageConfig
    format: str | None
    encoding: str | None
    columns: str | None
    report: MessageHandler

    def read_corpus(
        self, corpora: Iterable[Path], in_domain_corpora: Iterable[Path], background_corpora: Iterable[Path]
    ) -> tuple[Corpus, np.ndarray]:
        """Return all sentences and the `SentenceRole` of each.

        A file that is listed twice is read once, at its first position and with its last role.
        """
        files: dict[str, tuple[Path, SentenceRole]] = {}
        for paths, role in (
            (corpora, SentenceRole.GENERAL),
            (in_domain_corpora, SentenceRole.FINISH),
            (background_corpora, SentenceRole.BACKGROUND),
        ):
            files |= {os.path.realpath(file): (file, role) for path in paths for file in _list_corpus_files(path)}
        roles = bytearray()

        def iter_all_sentences() -> Iterator[Sentence]:
            for path, role in files.values():
                for sentence in self.iter_sentences(path):
                    roles.append(role)
                    yield sentence

        return Corpus.from_sentences(iter_all_sentences()), np.array(roles)

    def iter_sentences(self, path: Path) -> Iterator[Sentence]:
        """Yield a file's sentences. Those with a diagnostic are skipped, and each distinct message is reported once."""
        reader = InputReader(
            path,
            self.format,
            self.encoding,
            self.columns,
            shuffled=False,
            conventions=self.conventions,
            notify=self.report,
        )
        sentence_count, skip_counts = 0, Counter[str]()
        for segment in flatten_passages(reader.read_segments(LineReader(self.conventions, shuffled=False))):
            diagnostic = segment.diagnostic
            if not diagnostic and reader.format == "pairs" and segment.words and not segment.reference:
                diagnostic = Diagnostic(DiagnosticCode.MISSING_REFERENCE, "the row has no answer", line=segment.line)
            if diagnostic:
                skip_counts[diagnostic.message] += 1
                if skip_counts[diagnostic.message] == 1:
                    self.report(f"{diagnostic.with_file(str(path))}; skipped")
            elif isinstance(segment, Sentence) and segment.words:
                sentence_count += 1
                if sentence_count % PROGRESS_INTERVAL == 0:
                    self.report(f"Reading {path}: {sentence_count:,} sentences so far")
                if segment.reference:
                    yield Sentence(tuple(" ".join(segment.original).split()))
                else:
                    yield _merge_split_tokens(segment, self.conventions)
        skip_summary = f", {skip_counts.total():,} skipped" if skip_counts else ""
        self.report(f"Read {path}: {format_count(sentence_count, 'sentence')}{skip_summary}")


def _list_corpus_files(path: Path) -> list[Path]:
    """Return the file `path`, or a directory's files in sorted order except hidden, empty and documentation files."""
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file()
        and file.stat().st_size
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
        and not re.match(r"readme|licen[cs]e|.*\.md$", file.name, re.IGNORECASE)
    ]
    if not files:
        raise InputError("the directory contains no corpus file", file=str(path))
    return files


def _merge_split_tokens(sentence: Sentence, conventions: LanguageConfig) -> Sentence:
    """Return `sentence` with normalized tags, merging tokens that the tokenizer does not split, such as `do` `n't`."""
    if not sentence.no_space_after:
        return sentence
    tokenizer, words = get_tokenizer(conventions), sentence.words
    tags = [normalize_tag(tag, conventions) for tag in sentence.tags] or [""] * len(words)
    heads = sentence.heads or [-1] * len(words)
    relations = sentence.relations or [""] * len(words)
    builder = SentenceBuilder()
    start = 0
    while start < len(words):
        end = start + 1
        while sentence.no_space_after[end - 1] and end < len(words) and end - start < MAX_MERGED_TOKENS:
            end += 1
        while end - start > 1 and len(tokenizer.split("".join(words[start:end]))) > 1:
            end -= 1
        # A hyphenated compound takes the tag of its last part, and a contraction that of its first.
        tag = tags[end - 1] if "-" in words[start : end - 1] else tags[start]
        builder.add_token("".join(words[start:end]), tag, start, heads[start], relation=relations[start])
        for index in range(start + 1, end):
            builder.add_syntactic_word(index, heads[index], relations[index])
        start = end
    return builder.build_sentence(sentence.line)
