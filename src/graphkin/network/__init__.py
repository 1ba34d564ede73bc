"""More than two inputs: graphkin's own way through a network, and the published one."""

STRATEGIES = ("auto", "thorough", "all", "naive", "subinternm", "sub-rw-fis", "sub-rw-fis-pairwise")
