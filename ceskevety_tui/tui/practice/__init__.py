"""The Practice view: interactive word-order exercises."""
