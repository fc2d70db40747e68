from random import Random
from typing import NamedTuple

import pytest

from ceskevety_tui import Orderer, Sentence, open_input
from ceskevety_tui.core.sentence import get_final_mark
from ceskevety_tui.packs.locations import get_sample_path
from ceskevety_tui.packs.pack import open_pack
from ceskevety_tui.training.build import train_pack
from tests.ordering.thesis_reference import create_reference_methods, load_sources

parametrize_thesis_methods = pytest.mark.parametrize("method", ["morphological", "syntactic"])


class ParsedSentence(NamedTuple):
    words: tuple[str, ...]
    tags: tuple[str, ...]
    heads: list[int]
    mark: str


def generate_sentence(random, tag_set):
    """A small `tag_set` causes duplicates, ties and shared suffixes. A final mark can have the same tag as a word."""
    mark = random.choice(["", ".", ".", "?", "!"])
    tags = random.choices(tag_set, k=random.randint(1, 7))
    words, mark_tag = [f"w{index}" for index in range(len(tags))], random.choice("ZZZA")
    if mark:
        words.append(mark)
        tags.append(mark_tag)
    indices = range(len(tags))
    heads = [random.choice([-1, *(head for head in indices if head != dependent)]) for dependent in indices]
    return ParsedSentence(tuple(words), tuple(tags), heads, mark)


def format_conllu(sentence):
    rows = enumerate(zip(sentence.words, sentence.tags, sentence.heads, strict=True), 1)
    return "".join(f"{number}\t{word}\t_\t_\t{tag}\t_\t{head + 1}\t_\t_\t_\n" for number, (word, tag, head) in rows)


@pytest.mark.parametrize("seed", range(8))
def test_orders_match_the_reference_implementation_on_random_corpora(seed, write_file, tmp_path):
    random = Random(seed)
    corpus = [generate_sentence(random, "ABCDZ"[seed % 3 :]) for _ in range(150)]
    train_pack([write_file("\n".join(map(format_conllu, corpus)))], tmp_path / "pack")
    for source_count in (0, 1, 7, 60, 150):
        sources = [(sentence.tags, sentence.heads, sentence.mark) for sentence in corpus[:source_count]]
        for method, compute_reference_order in create_reference_methods(sources).items():
            inputs = [generate_sentence(random, "ABCDEZ") for _ in range(40)]
            orderer = Orderer(tmp_path / "pack", method, sources=source_count, style="tokens")
            results = orderer.run(Sentence(sentence.words, sentence.tags) for sentence in inputs)
            for sentence, result in zip(inputs, results, strict=True):
                assert result.order == compute_reference_order(sentence.tags, sentence.mark)


@pytest.mark.parametrize("language", ["cs", "en"])
def test_orders_match_the_reference_implementation_on_bundled_packs(language):
    sources = load_sources(open_pack(language), 1500)
    for method, compute_reference_order in create_reference_methods(sources).items():
        for result in Orderer(language, method, sources=1500).run(open_input(get_sample_path(language)).sentences):
            assert result.order == compute_reference_order(result.tags, get_final_mark(result.sentence.words))


@parametrize_thesis_methods
def test_zero_sources_keep_the_input_order(method):
    assert Orderer("cs", method, sources=0, style="tokens").reconstruct("se Jak máš ?").text == "se Jak máš ?"


@parametrize_thesis_methods
def test_last_explanation_step_equals_the_result(method):
    orderer = Orderer("en", method)
    for result in orderer.run(open_input(get_sample_path("en")).sentences):
        assert sum(orderer.explain(result)[-1].parts, ()) == result.order


def test_input_tags_are_kept_and_missing_tags_are_predicted():
    assert Orderer("en", "syntactic").get_engine().get_tags(Sentence(("dogs", "the"), ("VBZ", ""))) == ("VBZ", "DT")
