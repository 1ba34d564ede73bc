"""The local servers. They need the extra `web`."""
