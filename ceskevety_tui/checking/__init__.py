"""The workflow of `check`: file discovery, settings, suppression of findings, fixes and reports."""
