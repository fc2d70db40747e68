"""Annotated corpora: CoNLL-U, CSTS, Stanford and vertical."""
