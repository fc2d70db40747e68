"""The order-aware network: tagger, dependency parser and word-order error detector."""
