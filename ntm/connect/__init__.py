"""A request in; a command line out. And a client's failure text in; a typed error out."""
