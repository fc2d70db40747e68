"""The five ordering methods, their registry and the configuration of a run."""
