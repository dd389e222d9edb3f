"""One connection: the client program in its PTY, and the login."""
