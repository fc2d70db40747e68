"""The Browse view: runs one method on a file and lists the results."""
