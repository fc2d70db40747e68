"""The two methods of the thesis: morphological and syntactic."""
