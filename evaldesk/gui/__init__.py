"""Qt: the main window, and one module a pane. `preflight` and `launcher` do without it."""
