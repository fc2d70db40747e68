"""File formats: readers that yield segments, and writers of results."""
