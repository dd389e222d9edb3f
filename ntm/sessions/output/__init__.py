"""The scrollback, and what each reader gets from it."""
