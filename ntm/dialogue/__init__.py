"""The conversation with a device: what it waits for, and how sure that is. No I/O and no clock."""
