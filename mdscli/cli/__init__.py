"""The command line: options, one thin file a command, and the console."""
