"""The Teach view: a teacher's round from a text to a sheet, and from a class's answers to feedback."""
