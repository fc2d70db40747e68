"""The review of a repaired document: its findings one at a time, in context. It edits the results of Browse."""
