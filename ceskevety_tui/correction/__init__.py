"""Word-order correction: candidate edits, the error detector, rules and explanations."""
