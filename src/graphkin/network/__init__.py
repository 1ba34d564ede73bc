"""More than two inputs."""
