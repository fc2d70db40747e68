"""A teacher's work on one text, from choosing its sentences to marking a class. The app's Teach view edits it."""
