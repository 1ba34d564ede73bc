"""Benchmarks, run as `python -m benchmarks NAME`.

A module of this package that defines a click `command` is a benchmark. `harness` holds the parts that they
share, and `generate` makes inputs with known answers.
"""
