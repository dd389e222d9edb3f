"""Output that the model has saved under a name. It outlives the server."""
