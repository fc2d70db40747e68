"""Generation of worksheet items."""

import pytest

from ceskevety_tui import CeskeVetyError, mark, reconstruct, worksheet
from ceskevety_tui.exercises.matching import normalize_spelling
from ceskevety_tui.exercises.practice import find_used_tiles

STORY = (
    "# The market\n\nOn Saturday my aunt sold eggs at the market. Oh! She carried the basket to the square herself,\n"
    "because the van had broken down. Did the rain stop before noon? The goat followed the baker.\n"
)
CZECH = "V pátek jsme s dědou opravili plot. Teta nám večer upekla mák a koláč. Když sněží, stavíme na dvoře sněhuláka."


def test_items_hide_case_and_punctuation_and_list_only_valid_orders():
    items = worksheet(STORY + CZECH)
    assert [item.number for item in items] == list(range(1, 8))
    assert items[-1].language == "cs"
    for item in items:
        assert normalize_spelling(" ".join(item.tiles[tile] for tile in item.solution)) == normalize_spelling(item.key)
        assert all(tile.replace(" ", "").isalpha() and (tile.islower() or tile == "Saturday") for tile in item.tiles)
        assert not mark(" ".join(item.tiles), item.key).accepted
        assert all(mark(other, item.key).verdict == "valid" for other in item.also)
    assert "My aunt sold eggs at the market on Saturday." in items[0].also
    assert items[2].mark == "?"
    assert items[3].also == ("The baker followed the goat.",)
    assert reconstruct(items[2].prompt).text == items[2].key


@pytest.mark.parametrize(
    ("text", "tiles"),
    [
        ("Tento most dal postavit Karel IV. před 600 lety.", {"tento", "Karel IV.", "600 lety"}),
        ("Dne 3. května jsme ujeli 1 200 km do Ústí nad Labem.", {"dne", "3. května", "1 200 km", "Ústí nad Labem"}),
        ("New York is 12 miles from Mr. Brown and I can't pay $20.", {"New York", "12 miles", "Mr. Brown", "I", "$20"}),
        ('She whispered, "Close the door."', {"she", "whispered", "close", "door"}),
        ("Přeorganizovávali jsme celou knihovnu.", {"přeorganizovávali"}),
        ("Uklidíš si dnes pokoj?", {"uklidíš"}),
        ("Česká kuchyně je tučná.", {"česká"}),
        ("Bořivojek spí v postýlce.", {"Bořivojek"}),
        ("Dad washed the car.", {"dad"}),
        ("Rose fed the hens. We all thanked Rose.", {"Rose"}),
        ("On Monday Peter read the Sunday Times.", {"Monday", "Peter", "Sunday Times"}),
        ("Včera dal Petr Janě novou knihu.", {"Petr", "Janě"}),
        ("V Praze Karel psal Petru Svobodovi.", {"Praze", "Karel", "Petru Svobodovi"}),
    ],
)
def test_names_and_numbers_are_single_tiles_and_only_names_are_capitalized(text, tiles):
    assert tiles <= set(worksheet(text)[0].tiles)


def test_improbable_key_lists_its_usual_order():
    [item] = worksheet("Yesterday Mary gave John a red book.")
    assert "Mary gave John a red book yesterday." in item.also


def test_seed_count_length_and_tile_options_apply():
    text = STORY + CZECH
    assert worksheet(text, count=3, seed=1) == worksheet(text, count=3, seed=1) != worksheet(text, count=3, seed=2)
    assert [len(item.key.split()) for item in worksheet(text, shortest=6, longest=6)] == [6, 6]
    items = worksheet(STORY, tiles=4)
    assert {len(item.tiles) for item in items} == {4}
    assert "the market" in " / ".join(items[0].tiles)


def test_unique_tiles_allow_no_other_valid_order():
    for default_item, item in zip(worksheet(STORY + CZECH), worksheet(STORY + CZECH, unique=True), strict=True):
        assert not item.also
        assert len(set(item.movable_tiles)) == len(item.movable_tiles) > 1
        assert item.key.startswith(item.first)
        assert item.tiles[0].startswith(item.first)
        for other in default_item.also:
            assert not other.startswith(item.first) or len(find_used_tiles(item, other)) < len(item.tiles)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("Oh! Hello.", {}, "2 shorter than 3 words"),
        ("my / is / this / hat", {}, "cut into tiles"),
        ("Hat / is / this / my / very.", {}, "look shuffled"),
        (STORY, {"topic": "clitic-second"}, "unknown topic 'clitic-second' for English; choose from .*question"),
        ("We ate soup.", {"topic": "enough"}, "1 not practising enough"),
        ("the on sat cat mat The .\nlate is It very .\nhome went all We .\ntea She likes green .", {}, "look shuffled"),
        ("no no no", {"language": "en"}, "right in every order"),
        (STORY, {"count": 0}, "`count` must be at least 1, got 0"),
        (STORY, {"shortest": 9, "longest": 4}, "`shortest` must not exceed `longest`, got 9 and 4"),
    ],
)
def test_unusable_input_or_option_raises_an_error_with_the_cause(text, options, cause):
    with pytest.raises(CeskeVetyError, match=cause):
        worksheet(text, **options)


def test_input_accepted_orders_are_listed_and_never_used_as_the_shuffle(write_file):
    pairs = write_file("words,key,also\nsang / we / loudly,We sang loudly.,Loudly sang we.\n", "items.csv")
    for seed in range(6):
        [item] = worksheet(pairs, seed=seed)
        assert item.also[0] == "Loudly sang we."
        assert item.tiles != ("loudly", "sang", "we")


@pytest.mark.parametrize(
    ("text", "key", "tiles"),
    [
        ("Our cat / is / never / hungry", "Our cat is never hungry", ["hungry", "is", "never", "our cat"]),
        ("Our cat/is/never/hungry.", "Our cat is never hungry.", ["hungry", "is", "never", "our cat"]),
        ("Jo: If it rains / , / we / stay in / .", "If it rains, we stay in.", ["if it rains", "stay in", "we"]),
        ("Půjčil | jsem si | tvoje kolo.", "Půjčil jsem si tvoje kolo.", ["jsem si", "půjčil", "tvoje kolo"]),
    ],
)
def test_typed_tiles_are_kept_and_shuffled(text, key, tiles):
    [item] = worksheet(text)
    assert (item.key, sorted(item.tiles)) == (key, tiles)
    assert item.solution != tuple(range(len(tiles)))


def test_slashes_of_ordinary_text_are_not_tiles():
    sentence = "I like cats/dogs and tea/coffee."
    assert [item.key for item in worksheet(f"{sentence}\nYes / No\n. / . / .\n", "en")] == [sentence]


@pytest.mark.parametrize("label", ["Ann:", "B:", "Mrs Green (smiling):", "**Ann:**", "Shop assistant:", "2. ANN:"])
def test_speaker_label_is_not_in_the_item(label):
    assert [item.key for item in worksheet(f"{label} Where is the station?")] == ["Where is the station?"]


def test_titles_are_not_items_unless_most_lines_have_no_final_mark():
    text = "A Day on the Farm\nWe fed the hens. They were hungry.\n\nThe way back home\n\nIt was very dark.\n"
    assert [item.key for item in worksheet(text)] == ["We fed the hens.", "They were hungry.", "It was very dark."]
    assert len(worksheet("We fed the hens\nThey were hungry\nIt was very dark.\n")) == 3
    assert len(worksheet("A: Can I help you\nB: I need some milk.\n")) == 2


def test_topic_selects_the_sentences_that_practise_a_rule_and_keeps_its_words_apart():
    text = "The goat followed the baker. My old aunt often bakes a big cake. Where is the station?"
    [item] = worksheet(text, topic="adverb-before-verb", tiles=4)
    assert {"often", "bakes"} <= set(item.tiles)
    [item] = worksheet("Děda opravil plot. V pátek jsme opravili střechu.", topic="clitic-second")
    assert "jsme" in item.tiles


def test_a_documents_sentence_with_code_is_no_item(write_file):
    path = write_file("Run `ls` in the kitchen.\n\nThe goat followed the baker.\n", "notes.md")
    assert [item.key for item in worksheet(path, language="en")] == ["The goat followed the baker."]
