"""The configuration of a language. Each pack stores its own in conventions.json."""

import json
import re
from functools import cache
from itertools import chain

import msgspec
from msgspec import Struct

type Words = tuple[str, ...]
type Pair = tuple[str, str]


class TokenizationConfig(Struct, frozen=True):
    """How text is split into sentences and tokens, and how tokens are joined."""

    quotes: Pair = ("“", "”")
    inner_quotes: Pair = ("‘", "’")
    clitics: Words = ()
    """Tokens that are written joined to the preceding word."""
    abbreviations: Words = ()
    """Words that keep a following dot, without the dot."""
    final_abbreviations: Words = ()
    """Abbreviations and initials, without the last dot, that end a sentence if a capital follows."""
    non_final_words: Words = ()
    """Words that end no sentence, so a line of plain text that ends in one continues on the next."""
    dotted_ordinals: bool = False
    """Whether an ordinal number is written with a trailing dot: `3.`."""
    after_ordinals: Words = ()
    """Words that show a line's leading `3.` to be an ordinal, not an exercise number."""
    slashed_words: Words = ()
    """Words whose slash is never a worksheet's separator."""
    joined_before: Words = ()
    """Symbols with no space before them, besides the punctuation common to all languages."""
    joined_after: Words = ()
    """Symbols with no space after them."""


class TaggingConfig(Struct, frozen=True):
    """How part-of-speech tags are normalized."""

    tag_rules: tuple[Pair, ...] = ()
    """Pattern and replacement pairs that convert any dialect of the tag set to one form."""

    def __post_init__(self) -> None:
        for pattern, replacement in self.tag_rules:
            re.sub(pattern, replacement, "")


class HeaderConfig(Struct, frozen=True, rename=lambda name: f"{name}_headings"):
    """The words in table headers that identify each kind of column."""

    original: Words = ()
    """Correct orders."""
    shuffled: Words = ()
    """The sentences to order. These words take precedence: `wrong answer`."""
    sentence: Words = ()
    """Either `original` or `shuffled`."""
    output: Words = ()
    """The orders that a system produced."""
    source: Words = ()
    """Sentences to translate."""
    name: Words = ()
    """Pupils' names."""
    key: Words = ()
    """Answer keys. These words take precedence: `correct answer`."""
    rejected: Words = ()
    """In a key, the orders that the teacher declares wrong. The first word is their label in a key that is text."""
    answer: Words = ()
    """Pupils' answers."""
    item: Words = ()
    """Item numbers."""
    identifier: Words = ()
    """What distinguishes pupils besides their names: addresses, IDs and classes."""
    metadata: Words = ()
    """Times, points and a teacher's feedback, or a row of totals."""
    modifier: Words = ()
    """Words that only qualify a header's other words: `first name`."""


class Contraction(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Two words that may be written as one. `context` and `gap` match words written as `word/TAG `."""

    first: str
    """A pattern for the first word, in lowercase."""
    second: str
    contracted: str
    """The contracted form. `{}` stands for the first word, which must otherwise be a literal."""
    context: str = ""
    """A pattern for the start of the rest of the sentence."""
    gap: str = ""
    """A pattern for what a question has between the two words, and after their contraction: `is he not`."""

    def __post_init__(self) -> None:
        for pattern in (self.first, self.context, self.gap):
            re.compile(pattern)


class ExerciseConfig(Struct, frozen=True):
    """How exercises are cut into tiles, graded and labeled."""

    optional_commas: bool = False
    """Whether a sentence's comma may be dropped when its words are reordered."""
    units: str = ""
    """A pattern for the words that share a tile with the preceding number."""
    name_links: Words = ()
    """Function words that occur inside names."""
    separate_names: tuple[Pair, ...] = ()
    """Patterns for adjacent words that are two names, not one. Each must match all of a word's likely `TAG word`."""
    name_tags: str = ""
    """A pattern for the start of the tags that a name can have. If empty, it can have any."""
    binding_tags: str = ""
    """A pattern for the start of the tags whose words belong with the next word, as a preposition does."""
    contractions: tuple[Contraction, ...] = ()
    spelling_variants: tuple[Pair, ...] = ()
    """Pattern and replacement pairs. Two words are regional spellings of one if a pair makes them equal."""
    sheet_words: tuple[str, str, str, str, str] | None = None
    """A worksheet's title and instruction, and its labels for the pupil's name, the key and the other orders.

    They replace those of the message catalogue, unless the wording of another language is requested.
    """

    def __post_init__(self) -> None:
        for pattern in (self.units, self.name_tags, self.binding_tags, *chain(*self.separate_names)):
            re.compile(pattern)
        for pattern, replacement in self.spelling_variants:
            re.sub(pattern, replacement, "")


class PretrainedConfig(Struct, frozen=True, rename=lambda name: f"pretrained_{name}"):
    """The default Hugging Face models."""

    model: str = ""
    judge: str = ""
    """A larger causal model, which rescores the n-best list of `model` at the best effort."""


class LanguageConfig(Struct, frozen=True, cache_hash=True):
    """A language's configuration, by section. In the JSON file, the keys of all sections are at the top level."""

    name: str = ""
    code: str = ""
    """The ISO 639 code, which selects the rules of sentence segmentation."""
    tokenization: TokenizationConfig = TokenizationConfig()
    tagging: TaggingConfig = TaggingConfig()
    headers: HeaderConfig = HeaderConfig()
    exercises: ExerciseConfig = ExerciseConfig()
    pretrained: PretrainedConfig = PretrainedConfig()

    @classmethod
    def from_json(cls, data: bytes) -> LanguageConfig:
        """Raises ValueError for invalid JSON, an unknown key or a wrong type, and re.error for an invalid pattern."""
        values, defaults = msgspec.convert(json.loads(data), dict[str, object]), cls()
        if unknown_keys := values.keys() - defaults._flatten().keys():
            raise ValueError(f"unknown key {min(unknown_keys)!r}")
        sections = {
            name: msgspec.convert(values, type(section))
            for name, section in msgspec.structs.asdict(defaults).items()
            if isinstance(section, Struct)
        }
        return msgspec.structs.replace(msgspec.convert(values, cls), **sections)

    def to_json(self) -> str:
        return json.dumps(self._flatten(), ensure_ascii=False, indent=1) + "\n"

    def _flatten(self) -> dict[str, object]:
        values: dict[str, object] = {}
        for name, value in msgspec.to_builtins(self).items():
            values |= value if isinstance(value, dict) else {name: value}
        return values


@cache
def normalize_tag(tag: str, conventions: LanguageConfig) -> str:
    for pattern, replacement in conventions.tagging.tag_rules:
        tag = re.sub(pattern, replacement, tag)
    return tag
