"""The steps that explain the morphological method's result."""

from ceskevety_tui import Orderer


def test_tag_labels_span_only_the_affected_tokens_in_their_new_order():
    orderer = Orderer("cs", "morphological")
    steps = orderer.explain(orderer.reconstruct("zahradě na pes dnes spí ."))
    assert len(steps) > 1
    for step in steps[1:]:
        assert {step.tag_labels[0].token_index, step.tag_labels[-1].token_index} <= step.affected_indices
        assert [label.token_index for label in step.tag_labels if label.token_index in step.affected_indices] == [
            index for index in step.parts[0] if index in step.affected_indices
        ]
