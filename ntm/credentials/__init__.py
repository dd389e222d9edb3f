"""Secrets from `pass` and the keyring."""
