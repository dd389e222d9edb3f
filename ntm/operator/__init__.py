"""Both sides of the control socket: the front, the operator's commands, and the daemon's answers to those."""
