"""What `graphkin` exports, with one module for each verb."""

from graphkin.api.matching import Input, match, prepare, resolve_settings, run

__all__ = ["Input", "match", "prepare", "resolve_settings", "run"]
