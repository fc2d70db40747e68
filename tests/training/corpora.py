"""A tiny German corpus in three formats, and a test sentence for the packs that are trained on it."""

from itertools import product

GERMAN = [
    [("Der", "ART", 2), (noun, "NN", 3), (verb, "VVFIN", 0), (adverb, "ADV", 3), (".", "$.", 3)]
    for noun, verb, adverb in product(
        ["Hund", "Mann", "Vogel"], ["schläft", "singt", "wartet"], ["heute", "hier", "oft"]
    )
]
CONLLU = "\n".join(
    "".join(
        f"{index}\t{word}\t_\t_\t{tag}\t_\t{head}\t_\t_\t_\n" for index, (word, tag, head) in enumerate(sentence, 1)
    )
    for sentence in GERMAN
)
TAGGED = "".join(" ".join(f"{word}_{tag}" for word, tag, _ in sentence) + "\n" for sentence in GERMAN)
PLAIN = "".join(" ".join(word for word, _, _ in sentence) + "\n" for sentence in GERMAN)
SHUFFLED, ORDERED = "oft Vogel singt Der .", "Der Vogel singt oft."
