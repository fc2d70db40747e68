"""Unoptimized reference implementations of the two thesis algorithms, which follow the thesis step by step.

A source is a tuple of a sentence's tags, its head indices (-1 for none) and its final mark.
"""

from collections import Counter
from functools import partial

from ceskevety_tui.models.sources import MARKS_BY_ID, SourceCorpus


def load_sources(pack, count):
    corpus, sources = pack.get_component(SourceCorpus), []
    for index in range(count):
        offsets = corpus.head_offsets[corpus.starts[index] : corpus.starts[index + 1]].tolist()
        heads = [position + offset if offset else -1 for position, offset in enumerate(offsets)]
        sources.append((corpus.get_tag_sequence(index), heads, MARKS_BY_ID[corpus.final_mark_ids[index]]))
    return sources


def create_reference_methods(sources):
    """Return, by method name, a function from a sentence's tags and final mark to its order."""
    return {
        "morphological": partial(order_morphologically, build_trie(sources)),
        "syntactic": partial(order_syntactically, sources),
    }


class TrieNode:
    def __init__(self):
        self.children = {}
        self.mark = None


def build_trie(sources):
    root = TrieNode()
    for tags, _, mark in sources:
        node = root
        for tag in reversed(tags):
            node = node.children.setdefault(tag, TrieNode())
        if node.mark is None:
            node.mark = mark
    return root


def iter_sequences(node, path=()):
    """Yield the trie's tag sequences with their final marks, depth first."""
    if node.mark is not None:
        yield path, node.mark
    for tag, child in node.children.items():
        yield from iter_sequences(child, (tag, *path))


def enumerate_occurrences(tags, mark):
    """Yield each tag except the final mark's, with its 1-based occurrence number."""
    counts = Counter()
    for tag in tags[:-1] if mark else tags:
        counts[tag] += 1
        yield tag, counts[tag]


def order_morphologically(trie, tags, mark):
    """Section 3.1.3, where `shared_count` is n and `length_difference` is d."""
    occurrences = list(enumerate_occurrences(tags, mark))
    order = list(range(len(tags)))
    stored_counts, stored_differences = [0] * len(tags), [0] * len(tags)
    for source_tags, source_mark in iter_sequences(trie):
        if source_mark != mark:
            continue
        source_positions = {item: index for index, item in enumerate(enumerate_occurrences(source_tags, mark))}
        shared = [token for token, occurrence in enumerate(occurrences) if occurrence in source_positions]
        shared_count = len(shared) + 1 if mark else len(shared)
        length_difference = abs(len(source_tags) - len(tags))
        movable = [
            token
            for token in shared
            if stored_counts[token] < shared_count
            or (stored_counts[token] == shared_count and stored_differences[token] > length_difference)
        ]
        positions = [position for position, token in enumerate(order) if token in movable]
        movable.sort(key=lambda token: source_positions[occurrences[token]])
        for position, token in zip(positions, movable, strict=True):
            order[position] = token
            stored_counts[token], stored_differences[token] = shared_count, length_difference
    return tuple(order)


def order_syntactically(sources, tags, mark):
    """Sections 4.1.2 and 4.1.3. A pair of tags that is never a dependency has the count -1."""
    length = len(tags) - 1 if mark else len(tags)
    counts = {(tags[left], tags[right]): -1 for left in range(length) for right in range(length) if left != right}
    for source_tags, heads, source_mark in sources:
        for dependent, head in enumerate(heads):
            pair = source_tags[min(dependent, head)], source_tags[max(dependent, head)]
            if source_mark == mark and head >= 0 and pair in counts:
                counts[pair] = max(counts[pair], 0) + 1

    def should_precede(left, right):
        return counts[tags[left], tags[right]] > counts[tags[right], tags[left]]

    def insert_after(fragment, anchor, token):
        index = fragment.index(anchor)
        while index + 1 < len(fragment) and not should_precede(token, fragment[index + 1]):
            index += 1
        fragment.insert(index + 1, token)

    def insert_before(fragment, anchor, token):
        index = fragment.index(anchor)
        while index > 0 and not should_precede(fragment[index - 1], token):
            index -= 1
        fragment.insert(index, token)

    def list_tags(fragment):
        return [tags[token] for token in fragment]

    fragments = [[token] for token in range(length)]
    seen_pairs = [pair for pair in counts if counts[pair] > 0]
    for left_tag, right_tag in sorted(seen_pairs, key=lambda pair: (-counts[pair], pair)):
        candidates = [
            (target, source)
            for target in fragments
            for source in fragments
            if target is not source and left_tag in list_tags(target) and right_tag in list_tags(source)
        ]
        if candidates:
            target, source = candidates[0]
            pivot_index = list_tags(source).index(right_tag)
            insert_after(target, target[list_tags(target).index(left_tag)], source[pivot_index])
            for index in range(pivot_index + 1, len(source)):
                insert_after(target, source[index - 1], source[index])
            for index in range(pivot_index - 1, -1, -1):
                insert_before(target, source[index + 1], source[index])
            fragments.remove(source)
    return (*(token for fragment in fragments for token in fragment), *range(length, len(tags)))
