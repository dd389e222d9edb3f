"""The one process that holds the sessions of all of a user's clients."""
