"""Generates the benchmark's input files from the bundled test sentences, randomized so that few lines repeat."""

import json
from collections.abc import Callable
from functools import partial
from itertools import batched, cycle, islice
from pathlib import Path
from random import Random
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from ceskevety_tui.core.shuffling import draw_shuffled_order
from ceskevety_tui.exercises.export.templating import render_template
from ceskevety_tui.packs.locations import get_experiment_path
from ceskevety_tui.pipeline.inputs import open_input
from ceskevety_tui.text.tokens import strip_accents

Words = list[str]
ITEMS_PER_PUPIL = 20
DOCUMENT_TEMPLATES = {
    "prose": "{first} {rest}\n\n",
    "markdown": "**{first}** {rest}\n\n",
    "latex": "\\emph{{{first}}} {rest}\n\n",
    "html": "<p><b>{first}</b> {rest}</p>\n",
    "srt": "1\n00:00:10,000 --> 00:00:11,000\n<i>{first}</i> {rest}\n\n",
    "vtt": "00:10.000 --> 00:11.000\n<i>{first}</i> {rest}\n\n",
}
"""For plain `prose` and each markup format, a paragraph of one sentence whose first word is emphasized."""
WORD_PARAGRAPH_TEMPLATE = '<p><r><rPr><b/></rPr><t>{first}</t></r><r><t xml:space="preserve"> {rest}</t></r></p>'
WORD_DOCUMENT_TEMPLATE = (
    '<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><body>{body}</body></document>'
)


def _create_formatters(tag: str) -> dict[str, Callable[[Words, Words], str]]:
    """Return, for each input format, a function that serializes shuffled words and their original order."""

    def format_tokens(template: str, words: Words) -> str:
        return "".join(
            template.format(id=number, head=number - 1, word=word, tag=tag) for number, word in enumerate(words, 1)
        )

    return {
        "plain": lambda words, original: " ".join(words) + "\n",
        "originals": lambda words, original: " ".join(original) + "\n",
        "pairs": lambda words, original: f"{' '.join(words)}\t{' '.join(original)}\n",
        "table": lambda words, original: f"{len(words)}\t{' '.join(words)}\n",
        "jsonl": lambda words, original: json.dumps({"input": " ".join(words), "original": " ".join(original)}) + "\n",
        "answers": lambda words, original: f"{' '.join(original)}\t{' '.join(words)}\n",
        "csts": lambda words, original: "<s>\n" + format_tokens("<f>{word}<l>{word}<t>{tag}<r>{id}<g>{head}\n", words),
        "stanford-tagger": lambda words, original: format_tokens("{word}_{tag} ", words) + "\n",
        "stanford-parser": lambda words, original: f"(ROOT (S {format_tokens('({tag} {word}) ', words)}))\n\n",
        "conllu": lambda words, original: (
            format_tokens("{id}\t{word}\t_\tX\t{tag}\t_\t{head}\tdep\t_\t_\n", words) + "\n"
        ),
        "vertical": lambda words, original: "<s>\n" + format_tokens("{word}\t{word}\t{tag}\n", words) + "</s>\n",
        **{name: partial(_format_paragraph, template) for name, template in DOCUMENT_TEMPLATES.items()},
    }


def _format_paragraph(template: str, words: Words, original: Words) -> str:
    return template.format(first=original[0], rest=" ".join(original[1:]))


class Workload:
    """A generator of sentences that have `token_count` tokens or, if that is 0, the lengths of the test set."""

    def __init__(self, language: str, token_count: int, directory: Path) -> None:
        self.language, self.token_count, self.directory = language, token_count, directory
        source = open_input(get_experiment_path(language), language, shuffled=False)
        self._sentences = [list(sentence.words) for sentence in source.sentences]
        self._words = [word for words in self._sentences for word in words[:-1]]
        self._formatters = _create_formatters(source.pack.read_lines("tags.txt")[0])

    def get_path(self, sentence_count: int, input_format: str = "plain") -> Path:
        """Return the path of a file in `directory`, which is generated on first use."""
        path = self.directory / f"{self.token_count}-{sentence_count}.{input_format}"
        if not path.exists():
            random = Random(sentence_count)
            with path.open("w", encoding="utf-8") as stream:
                for _ in range(sentence_count):
                    original = self._generate_sentence(random)
                    words = [original[index] for index in draw_shuffled_order(original, random)]
                    stream.write(self._formatters[input_format](words, original))
        return path

    def get_word_path(self, sentence_count: int) -> Path:
        """Return the path of a .docx file with a paragraph for each sentence, whose first word is bold."""
        path = self.directory / f"{self.token_count}-{sentence_count}.docx"
        if not path.exists():
            lines = (escape(line).partition(" ") for line in self.read_lines(sentence_count, "originals"))
            body = "".join(WORD_PARAGRAPH_TEMPLATE.format(first=first, rest=rest) for first, _, rest in lines)
            with ZipFile(path, "w", ZIP_DEFLATED) as archive:
                archive.writestr("[Content_Types].xml", render_template("word/content-types.xml"))
                archive.writestr("_rels/.rels", render_template("word/package-relationships.xml"))
                archive.writestr("word/document.xml", WORD_DOCUMENT_TEMPLATE.format(body=body))
        return path

    def get_document_directory(self, sentence_count: int, input_format: str, sentences_per_file: int) -> Path:
        """Return a directory, generated on first use, with the paragraphs of a `prose` or `markdown` file divided."""
        path = self.get_path(sentence_count, input_format)
        directory, suffix = Path(f"{path}-{sentences_per_file}"), ".txt" if input_format == "prose" else ".md"
        if not directory.exists():
            directory.mkdir()
            paragraphs = path.read_text(encoding="utf-8").split("\n\n")
            for index, batch in enumerate(batched(paragraphs, sentences_per_file, strict=False)):
                (directory / f"{index}{suffix}").write_text("\n\n".join(batch), encoding="utf-8")
        return directory

    def get_pupil_directory(self, answer_count: int) -> Path:
        """Return a directory with `key.txt` and a file per pupil, generated on first use. Answers lack diacritics."""
        directory = self.directory / f"{self.token_count}-{answer_count}-pupils"
        if not directory.exists():
            directory.mkdir()
            keys, random = self.read_lines(min(answer_count, ITEMS_PER_PUPIL), "originals"), Random(answer_count)
            (directory / "key.txt").write_text("\n".join(keys), encoding="utf-8")
            for pupil in range(answer_count // len(keys)):
                lines = []
                for number, words in enumerate(map(str.split, keys), 1):
                    order = draw_shuffled_order(words, random) if random.random() < 0.25 else range(len(words))
                    lines.append(f"{number}. {strip_accents(' '.join(words[index] for index in order))}\n")
                (directory / f"pupil {pupil}.txt").write_text("".join(lines), encoding="utf-8")
        return directory

    def read_lines(self, sentence_count: int, input_format: str = "plain") -> list[str]:
        return self.get_path(sentence_count, input_format).read_text(encoding="utf-8").splitlines()

    def _generate_sentence(self, random: Random) -> Words:
        if self.token_count:
            start = random.randrange(len(self._words))
            return [*islice(cycle(self._words), start, start + self.token_count - 1), "."]
        words = random.choice(self._sentences).copy()
        words[random.randrange(len(words) - 1)] = random.choice(self._words)
        return words
