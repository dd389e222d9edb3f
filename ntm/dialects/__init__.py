"""What is known about families of devices: the format of a dialect, its loader and the built-in files."""
