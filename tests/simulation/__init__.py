"""The real service, sessions and dialogue against devices that know the truth, in virtual time."""
