"""Turns a device's bytes into lines and into a screen."""
