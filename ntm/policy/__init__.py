"""policy.yml: its format, and what it allows."""
