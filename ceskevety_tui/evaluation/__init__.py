"""Evaluation of methods against references: metrics, reports and experiments, shared by the commands and the app."""
