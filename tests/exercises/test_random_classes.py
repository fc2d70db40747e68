"""Random classes: each gives the expected responses or an error, never different responses."""

from random import Random

from ceskevety_tui import CeskeVetyError, open_input
from ceskevety_tui.exercises.classes.questions import Question
from ceskevety_tui.exercises.classes.responses import read_responses
from ceskevety_tui.formats.tables.cells import extract_words
from ceskevety_tui.formats.tables.reading import load_lines
from tests.formats.saving import save_randomly

CLASS_COUNT = 400
KEYS = [
    "We often ate soup in the evening.",
    "If it rains, the match will start later.",
    "My name is on the right.",
    "The shop is open today.",
    "Is the shop open today?",
    "Včera jsem šel domů pěšky.",
    "Řekl, že přijde v pátek.",
    "She has 2 older brothers.",
]
NAMES = ["Eva Malá", "Jiří Černý", "Tom Hill", "Šárka Veselá", "Jan Mark", "Eva Malá", "Petr Kříž"]
HEADERS = {
    "name": (["Name", "Your name", "Student", "First and last name"], ["Jméno", "Jméno a příjmení", "Žák"]),
    "answer": (
        ["Response {n}", "Q{n}", "{n}", "Question {n}", "{n}. {tiles}", "{tiles}"],
        ["Odpověď {n}", "Otázka {n}"],
    ),
    "prompt": (["Question {n}"], ["Zadání {n}"]),
    "key": (["Right answer {n}", "Correct answer {n}"], ["Správná odpověď {n}", "Řešení {n}"]),
    "points": (["Points - {header}", "{header} [Score]"], ["Body – {header}", "{header} [Skóre]"]),
    "feedback": (["Feedback - {header}", "{header} [Feedback]"], ["Zpětná vazba – {header}"]),
}
EXTRA_COLUMNS = [
    (("Timestamp", "Časová značka"), lambda row: f"4.1.2027 9:0{row}:10"),
    (("Email address", "E-mailová adresa"), lambda row: f"pupil{row}@example.com"),
    (("Class", "Třída"), lambda row: "7B"),
    (("ID", "Číslo žáka"), lambda row: str(row + 1)),
    (("Grade/10.00", "Známka/10,00"), lambda row: f"{row},50"),
    (("State", "Stav"), lambda row: "Finished"),
    (("Teacher name", "Učitel"), lambda row: "Alena Horká"),
    (("Anything to add?", "Vzkaz"), lambda row: ["", "It was quite hard, sorry.", "no"][row % 3]),
]


def draw_answer(key, random):
    words = key[:-1].split()
    shuffled = " ".join(random.sample(words, len(words))) + key[-1]
    return random.choice(
        [key, key, key.lower(), shuffled, shuffled, key.replace(words[1], "xyz", 1), "", "-", "no idea"]
    )


def format_tiles(key):
    return " / ".join([*sorted(key[:-1].lower().replace(",", "").split()), key[-1]])


def build_wide_columns(keys, answers, language, random):
    """Return the columns of a table with a row per pupil, each as its header and cells."""
    related_roles = [role for role in ("prompt", "key", "points", "feedback") if random.random() < 0.3]
    templates = {role: random.choice(HEADERS[role][language]) for role in HEADERS}
    if "prompt" in related_roles:
        templates["answer"] = HEADERS["answer"][language][0]
    columns = []
    for number, (key, cells) in enumerate(zip(keys, zip(*answers, strict=True), strict=True), 1):
        header = templates["answer"].format(n=number, tiles=format_tiles(key))
        related_cells = {
            "prompt": [format_tiles(key)] * len(cells),
            "key": [key] * len(cells),
            "points": [str(int(cell == key)) for cell in cells],
            "feedback": ["" if cell == key else key for cell in cells],
        }
        columns.append([header, *cells])
        columns += [[templates[role].format(n=number, header=header), *related_cells[role]] for role in related_roles]
    return columns


def build_class(random):
    """Return the rows of a class, its keys, and each pupil's name and answers."""
    keys, names = random.sample(KEYS, random.randint(2, 5)), random.sample(NAMES, random.randint(1, 6))
    answers = [[draw_answer(key, random) for key in keys] for _ in names]
    answers[-1][0] = keys[0]
    language = random.randrange(2)
    if random.random() < 0.7:
        pupils = range(len(names))
        columns = build_wide_columns(keys, answers, language, random)
    else:
        pupils = [pupil for pupil in range(len(names)) for _ in keys]
        columns = [
            [("Item", "Úloha")[language], *[str(number + 1) for number in range(len(keys))] * len(names)],
            [("Answer", "Odpověď")[language], *(answer for row in answers for answer in row)],
        ]
        if random.randrange(2):
            columns.append([("Correct answer", "Řešení")[language], *keys * len(names)])
    columns.append([random.choice(HEADERS["name"][language]), *(names[pupil] for pupil in pupils)])
    columns += [[headers[language], *map(fill, pupils)] for headers, fill in random.sample(EXTRA_COLUMNS, 3)]
    random.shuffle(columns)
    return [list(row) for row in zip(*columns, strict=True)], keys, list(zip(names, answers, strict=True))


def normalize_answer(answer, key):
    """Return what decides the mark: the words, or nothing for an answer with other words."""
    words = extract_words(answer)
    return words if sorted(words) == sorted(extract_words(key)) else ()


def test_random_class_gives_the_expected_responses_or_an_error():
    errors = []
    for seed in range(CLASS_COUNT):
        rows, keys, pupils = build_class(random := Random(seed))
        questions = [Question(number, (key,)) for number, key in enumerate(keys, 1)]
        try:
            responses = read_responses(load_lines(save_randomly(rows, random), None, len), questions, None, None, len)
        except CeskeVetyError as error:
            errors.append((seed, str(error)))
            continue
        actual = {}
        for response in sorted(responses, key=lambda response: response.item or 0):
            assert not response.diagnostic, (seed, response)
            actual.setdefault(response.name, []).append(normalize_answer(response.answer, response.keys[0]))
        expected = [(name, list(map(normalize_answer, answers, keys, strict=True))) for name, answers in pupils]
        assert sorted((name.partition(" (")[0], words) for name, words in actual.items()) == sorted(expected), seed
    assert len(errors) <= 0.05 * CLASS_COUNT, errors


def test_random_pair_tables_give_the_expected_pairs():
    for seed in range(150):
        keys = (random := Random(seed)).sample(KEYS, random.randint(2, 6))
        prompts = [format_tiles(key) for key in keys]
        header = random.choice([["shuffled", "original"], ["Zadání", "Řešení"], ["Task", "Key"], []])
        columns = [[*header[:1], *prompts], [*header[1:], *keys]]
        if random.randrange(2):
            numbers = [str(number + 1) for number in range(len(keys))]
            columns.append(["No.", *numbers] if header else numbers)
        random.shuffle(columns)
        stream = save_randomly([list(row) for row in zip(*columns, strict=True)], random)
        sentences = [sentence for sentence in open_input(stream, "en").sentences if sentence.words]
        actual = [(sentence.text, extract_words(" ".join(sentence.original))) for sentence in sentences]
        assert actual == list(zip(prompts, map(extract_words, keys), strict=True)), seed
