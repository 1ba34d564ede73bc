"""More than two inputs: graphkin's own way through a network, and the published one."""
