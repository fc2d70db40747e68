"""Export of worksheets, with a module for each group of output formats."""
