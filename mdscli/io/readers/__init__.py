"""Every format but delimited text. A reader takes a `Request` and gives a `Sheet`."""
