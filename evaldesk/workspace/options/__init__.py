"""The options of the command line and of Python."""
