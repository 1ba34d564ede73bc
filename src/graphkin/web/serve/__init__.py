"""The matcher and the reconciliation service, over HTTP."""

from graphkin.web.serve.app import create_app, endpoints

__all__ = ["create_app", "endpoints"]
