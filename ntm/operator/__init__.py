"""The control socket of a server, and the client that an operator watches with."""
