"""CeskeVetyII (thesis section 4.1): fragments of the sentence are merged along the most frequent dependencies."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product

import numpy as np

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.core.result import Step, TagLabel
from ceskevety_tui.core.sentence import Order, get_final_mark
from ceskevety_tui.models.sources import MARKS_BY_ID, SourceCorpus
from ceskevety_tui.models.tag_descriptions import TagDescriptions
from ceskevety_tui.ordering.base import Method, Ranking, Request
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.ordering.thesis.tags import get_word_tags
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.text.display import format_count

type DependencyCounts = dict[str, dict[str, int]]
"""The number of dependencies between two tags, keyed by the left tag and then the right tag."""


def _encode_dependencies(pack: Pack) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return, by final mark ID, each dependency's code (`left_tag * tag_count + right_tag`) and sentence index."""
    sources = pack.get_component(SourceCorpus)
    dependents = np.flatnonzero(sources.head_offsets)
    heads = dependents + sources.head_offsets[dependents]
    left_tags, right_tags = sources.tags[np.minimum(dependents, heads)], sources.tags[np.maximum(dependents, heads)]
    codes = left_tags.astype(np.uint32) * np.uint32(len(sources.tag_names)) + right_tags
    sentence_indices = np.repeat(np.arange(len(sources.lengths), dtype=np.int32), sources.lengths)[dependents]
    marks = sources.final_mark_ids[sentence_indices]
    return [(codes[marks == mark_id], sentence_indices[marks == mark_id]) for mark_id in range(len(MARKS_BY_ID))]


class SyntacticMethod(Method):
    def __init__(self, pack: Pack, config: OrdererConfig) -> None:
        super().__init__(pack, config)
        self._tag_names = pack.get_component(SourceCorpus).tag_names
        self._dependencies = pack.get_component(_encode_dependencies)
        self._get_dependency_counts = cache(self._count_dependencies)

    def _count_dependencies(self, mark: str) -> DependencyCounts:
        """Count the dependencies in those of the first `config.sources` sentences that have the final `mark`."""
        codes, sentence_indices = self._dependencies[MARKS_BY_ID.index(mark)]
        codes, counts = np.unique(codes[: sentence_indices.searchsorted(self.config.sources or 0)], return_counts=True)
        dependency_counts: DependencyCounts = {name: {} for name in self._tag_names}
        for code, count in zip(codes.tolist(), counts.tolist(), strict=True):
            left_id, right_id = divmod(code, len(self._tag_names))
            dependency_counts[self._tag_names[left_id]][self._tag_names[right_id]] = count
        return dependency_counts

    def reconstruct(self, batch: Sequence[Request], top: int, check_cancelled: CancellationCheck) -> list[Ranking]:
        rankings: list[Ranking] = []
        for request in batch:
            check_cancelled()
            fragments = [[index] for index in range(len(request.tokens))]
            for _ in self._merge_fragments(request, fragments):
                pass
            order = [index for fragment in fragments for index in fragment]
            rankings.append([(request.enforce_constraints(order), None)])
        return rankings

    def explain(self, request: Request, order: Order, check_cancelled: CancellationCheck) -> list[Step]:
        fragments = [[index] for index in range(len(request.tokens))]
        describe_tag = self.pack.get_component(TagDescriptions)

        def create_step(description: str, affected_indices: Sequence[int], labeled_indices: Sequence[int]) -> Step:
            parts = tuple(tuple(fragment) for fragment in fragments if fragment)
            labels = tuple(TagLabel(index, describe_tag(request.tags[index])) for index in labeled_indices)
            return Step(description, parts, frozenset(affected_indices), labels)

        steps = [create_step("Each word starts as a part of its own", (), range(len(fragments)))]
        for count, *pair in self._merge_fragments(request, fragments):
            left_word, right_word = (request.tokens[index] for index in pair)
            reason = f"such a pair is a dependency {format_count(count, 'time')}"
            steps.append(create_step(f"“{left_word}” before “{right_word}”: {reason}", pair, pair))
        if len(steps[-1].parts) > 1:
            steps.append(Step("The parts that are left follow each other", (order,), frozenset()))
        return steps

    def _merge_fragments(self, request: Request, fragments: list[list[int]]) -> Iterator[tuple[int, int, int]]:
        """Merge `fragments`, initially one token index each, in place. A fragment merged into another becomes empty.

        After each merge, yield the dependency's count and the indices of its left and right tokens.
        """
        tags, dependency_counts = get_word_tags(request), self._get_dependency_counts(get_final_mark(request.tokens))
        counts_by_token = [dependency_counts.get(tag, {}) for tag in tags]
        tokens_by_tag: defaultdict[str, list[int]] = defaultdict(list)
        for index, tag in enumerate(tags):
            tokens_by_tag[tag].append(index)
        tag_pairs = [
            (-counts_by_token[indices[0]][right_tag], left_tag, right_tag)
            for left_tag, indices in tokens_by_tag.items()
            for right_tag in tokens_by_tag
            if right_tag in counts_by_token[indices[0]]
        ]
        fragment_ids, remaining_merges = list(range(len(tags))), len(tags) - 1

        def should_precede(left: int, right: int) -> bool:
            return counts_by_token[left].get(tags[right], 0) > counts_by_token[right].get(tags[left], 0)

        for negated_count, left_tag, right_tag in sorted(tag_pairs):
            if not remaining_merges:
                return
            target_ids = sorted({fragment_ids[index] for index in tokens_by_tag[left_tag]})
            source_ids = sorted({fragment_ids[index] for index in tokens_by_tag[right_tag]})
            for target_id, source_id in product(target_ids[:2], source_ids[:2]):
                if target_id == source_id:
                    continue
                target, source = fragments[target_id], fragments[source_id]
                anchor = next(index for index in target if tags[index] == left_tag)
                pivot = next(index for index in source if tags[index] == right_tag)
                _insert_fragment(source, pivot, target, anchor, should_precede)
                for index in source:
                    fragment_ids[index] = target_id
                source.clear()
                remaining_merges -= 1
                yield -negated_count, anchor, pivot
                break


def _insert_fragment(
    source: list[int], pivot: int, target: list[int], anchor: int, should_precede: Callable[[int, int], bool]
) -> None:
    """Insert the tokens of `source` into `target`, as in section 4.1.3.

    `pivot` and the tokens after it are inserted by scanning right from `anchor`; the tokens before it by scanning left
    from `pivot`.
    """
    pivot_position, position = source.index(pivot), target.index(anchor)
    for token in source[pivot_position:]:
        position += 1
        while position < len(target) and not should_precede(token, target[position]):
            position += 1
        target.insert(position, token)
    position = target.index(pivot)
    for token in reversed(source[:pivot_position]):
        while position > 0 and not should_precede(target[position - 1], token):
            position -= 1
        target.insert(position, token)
