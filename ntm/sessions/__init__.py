"""PTYs on one event loop: login, scrollback, the one write path and the one wait loop."""
