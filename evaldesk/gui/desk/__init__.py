"""The window's workspace and its history, and the threads that work for it."""
