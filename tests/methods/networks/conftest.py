from tests.network.conftest import ontology, pairs

__all__ = ["ontology", "pairs"]
