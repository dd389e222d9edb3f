"""A simulated switch, shared by `ntm demo`, the tests and the benchmark."""
