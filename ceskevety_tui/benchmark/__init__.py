"""Throughput benchmarks of each feature through the library, the command line and the app."""
