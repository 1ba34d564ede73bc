"""Self-contained HTML reports: no script, and nothing loaded from elsewhere."""
