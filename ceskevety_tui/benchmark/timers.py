"""The timers of each feature through the library and the command line."""

import io
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Container, Iterable, Sequence
from functools import cache, partial
from itertools import cycle, islice

from ceskevety_tui import Orderer, check, open_input, shuffle, similarity
from ceskevety_tui.benchmark.workloads import DOCUMENT_TEMPLATES, Workload
from ceskevety_tui.core.result import Result
from ceskevety_tui.core.sentence import MAX_TOKENS, Task
from ceskevety_tui.evaluation.api import evaluate
from ceskevety_tui.evaluation.comparison import build_comparison_rows
from ceskevety_tui.evaluation.report import create_report
from ceskevety_tui.evaluation.runs import create_systems, run_systems
from ceskevety_tui.evaluation.testset import TestSet
from ceskevety_tui.exercises.classes.feedback_pages import write_feedback_pages
from ceskevety_tui.exercises.classes.marking import mark_class
from ceskevety_tui.exercises.export.labels import WorksheetLabels
from ceskevety_tui.exercises.export.writer import write_worksheet
from ceskevety_tui.exercises.generation.topics import find_topics
from ceskevety_tui.exercises.generation.worksheet import generate_worksheet
from ceskevety_tui.exercises.grading.analyzed_key import analyze_keys
from ceskevety_tui.exercises.items import WorksheetConfig
from ceskevety_tui.exercises.keys import Key
from ceskevety_tui.formats.registry import INPUT_FORMATS, RESULT_FORMATS
from ceskevety_tui.formats.results import write_results
from ceskevety_tui.packs.pack import open_pack

Timer = Callable[[Workload, int], float]
"""Runs a feature on a given number of a workload's sentences, and returns the elapsed seconds."""
PROGRAM = [sys.executable, "-m", "ceskevety_tui"]
CHECK_LAYOUTS = {
    "check prose": ("prose", 10**6),
    "check markdown": ("markdown", 10**6),
    "check small files": ("markdown", 5),
}
"""The format of the documents, and the number of sentences in each, by feature."""
_get_orderer = cache(Orderer)


def _time_call(function: Callable[[], object]) -> float:
    start_time = time.perf_counter()
    function()
    return time.perf_counter() - start_time


def _time_iteration(items: Iterable[object]) -> float:
    return _time_call(lambda: deque(items, maxlen=0))


def time_process(command: Sequence[object], success_statuses: Container[int] = (0,)) -> float:
    def run_process() -> None:
        process = subprocess.run(list(map(str, command)), capture_output=True)
        if process.returncode not in success_statuses:
            process.check_returncode()

    return _time_call(run_process)


def create_library_timers(methods: Sequence[str]) -> dict[str, Timer]:
    """Return a timer per feature. Orderers are cached, so only a first call includes model loading."""

    def time_task(method: str, task: Task, workload: Workload, count: int) -> float:
        return _time_iteration(_get_orderer(workload.language, method).run(workload.read_lines(count), task))

    def time_check(layout: tuple[str, int], workload: Workload, count: int) -> float:
        return _time_call(partial(check, workload.get_document_directory(count, *layout), language=workload.language))

    def time_shuffle(workload: Workload, count: int) -> float:
        return _time_iteration(shuffle(line, workload.language) for line in workload.read_lines(count))

    def time_similarity(workload: Workload, count: int) -> float:
        originals, shuffled = workload.read_lines(count, "originals"), workload.read_lines(count)
        return _time_iteration(map(similarity, originals, shuffled, strict=False))

    def time_worksheet(workload: Workload, count: int, output_format: str = "text") -> float:
        source = open_input(workload.get_path(count, "originals"), workload.language, shuffled=False)
        config = WorksheetConfig(shortest=2, longest=MAX_TOKENS, reject_shuffled=False)
        labels, stream = WorksheetLabels.from_language(source.pack.conventions), io.StringIO()
        return _time_call(
            lambda: write_worksheet(generate_worksheet(source, config).items, labels, stream, output_format)
        )

    def time_topics(workload: Workload, count: int) -> float:
        pack = open_pack(workload.language)
        keys = [Key.from_text(line, pack) for line in workload.read_lines(count, "originals")]
        return _time_call(lambda: list(map(find_topics, analyze_keys(keys, pack))))

    def time_marking(workload: Workload, count: int) -> float:
        return _time_call(partial(mark_class, workload.get_path(count, "answers"), None, workload.language))

    def time_feedback(workload: Workload, count: int) -> float:
        directory = workload.get_pupil_directory(count)
        mark_files = partial(mark_class, directory, directory / "key.txt", workload.language)
        return _time_call(lambda: write_feedback_pages(mark_files(), workload.directory / "feedback"))

    def time_evaluation(workload: Workload, count: int, by_sentence: bool) -> float:
        path = workload.get_path(count, "pairs")

        def run_evaluation() -> object:
            test_set = TestSet.from_input(open_input(path, workload.language), None)
            runs = list(run_systems(test_set.pack, test_set.sentences, create_systems(test_set.pack)))
            return build_comparison_rows(runs) if by_sentence else create_report(test_set, runs).build_tables()

        return _time_call(run_evaluation)

    def time_system(workload: Workload, count: int, by_relation: bool) -> float:
        path, systems = workload.get_path(count, "pairs"), {"system": workload.get_path(count)}
        return _time_call(lambda: str(evaluate(path, workload.language, [], systems=systems, by_relation=by_relation)))

    def time_reader(input_format: str, workload: Workload, count: int) -> float:
        path = workload.get_path(count, input_format)
        return _time_call(lambda: deque(open_input(path, workload.language).sentences, maxlen=0))

    def time_document(name: str, workload: Workload, count: int) -> float:
        path, orderer = workload.get_path(count, name), _get_orderer(workload.language, "neural")

        def repair_document() -> object:
            source = open_input(path, workload.language, format="plain" if name == "prose" else name, shuffled=False)
            return deque(orderer.run(source.sentences, "repair"), maxlen=0)

        return _time_call(repair_document)

    def time_tracked_changes(workload: Workload, count: int) -> float:
        path, orderer = workload.get_word_path(count), _get_orderer(workload.language, "neural")

        def repair_document() -> None:
            source, stream = (
                open_input(path, workload.language, shuffled=False),
                io.TextIOWrapper(io.BytesIO(), "utf-8"),
            )
            write_results(orderer.run(source.sentences, "repair"), stream, "docx", "repair", document=source.document)

        return _time_call(repair_document)

    @cache
    def get_sample_results(workload: Workload) -> list[Result]:
        sentences = open_input(workload.get_path(100, "pairs"), workload.language).sentences
        return list(_get_orderer(workload.language, "ngram", top=5).run(sentences))

    def time_export(output_format: str, workload: Workload, count: int) -> float:
        results, stream = islice(cycle(get_sample_results(workload)), count), io.TextIOWrapper(io.BytesIO(), "utf-8")
        return _time_call(partial(write_results, results, stream, output_format))

    return {
        **{method: partial(time_task, method, "reconstruct") for method in methods},
        "repair": partial(time_task, "neural", "repair"),
        **{f"repair {name}": partial(time_document, name) for name in DOCUMENT_TEMPLATES},
        "repair docx": time_tracked_changes,
        "score": partial(time_task, "neural", "score"),
        **{name: partial(time_check, layout) for name, layout in CHECK_LAYOUTS.items()},
        "shuffle": time_shuffle,
        "similarity": time_similarity,
        "worksheet": time_worksheet,
        "practice page": partial(time_worksheet, output_format="practice"),
        "topics": time_topics,
        "mark": time_marking,
        "mark files with feedback": time_feedback,
        "evaluate": partial(time_evaluation, by_sentence=False),
        "compare": partial(time_evaluation, by_sentence=True),
        "evaluate --system": partial(time_system, by_relation=False),
        "evaluate --by relation": partial(time_system, by_relation=True),
        **{f"read {name}": partial(time_reader, name) for name in INPUT_FORMATS},
        **{f"export {name}": partial(time_export, name) for name in RESULT_FORMATS},
    }


def create_command_timers(methods: Sequence[str]) -> dict[str, Timer]:
    """Return a timer of a whole process per feature. Readers run under `shuffle`, exports under the fastest method."""

    def create_timer(*arguments: str, input_format: str = "plain") -> Timer:
        return lambda workload, count: time_process(
            [*PROGRAM, *arguments, workload.get_path(count, input_format), "-l", workload.language]
        )

    def time_similarity(workload: Workload, count: int) -> float:
        return time_process([*PROGRAM, "similarity", workload.get_path(count, "originals"), workload.get_path(count)])

    def time_check(layout: tuple[str, int], workload: Workload, count: int) -> float:
        directory = workload.get_document_directory(count, *layout)
        return time_process([*PROGRAM, "check", directory, "-l", workload.language], success_statuses=(0, 3))

    def time_system(workload: Workload, count: int, options: Sequence[str] = ()) -> float:
        system_options = "-m", "none", "--system", f"system={workload.get_path(count)}", *options
        return create_timer("evaluate", *system_options, input_format="pairs")(workload, count)

    worksheet_options = "--trust", "--shortest=2", f"--longest={MAX_TOKENS}"
    return {
        **{method: create_timer("reconstruct", "-m", method, "-i") for method in methods},
        "repair": create_timer("repair", "-i"),
        "score": create_timer("score", "-i"),
        **{name: partial(time_check, layout) for name, layout in CHECK_LAYOUTS.items()},
        "shuffle": create_timer("shuffle", "-i", input_format="originals"),
        "similarity": time_similarity,
        "worksheet": create_timer("worksheet", *worksheet_options, "-i", input_format="originals"),
        "practice page": create_timer("worksheet", *worksheet_options, "--as=practice", "-i", input_format="originals"),
        "mark": create_timer("mark", input_format="answers"),
        "evaluate": create_timer("evaluate", input_format="pairs"),
        "compare": create_timer("compare", input_format="pairs"),
        "evaluate --system": time_system,
        "evaluate --by relation": partial(time_system, options=["--by", "relation"]),
        **{
            f"read {name}": create_timer("shuffle", "-i", input_format=name)
            for name in INPUT_FORMATS
            if name != "plain"
        },
        **{
            f"export {name}": create_timer("reconstruct", "-m", "syntactic", "--as", name, "-i")
            for name in RESULT_FORMATS
        },
    }
