"""Word documents (.docx): reading their paragraphs, and writing corrections as tracked changes with comments."""
