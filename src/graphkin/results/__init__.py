"""What a run leaves behind, and what a user gets from it."""
