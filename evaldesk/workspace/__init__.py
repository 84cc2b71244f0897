"""The frozen state, its edits and history, the evaluation derived from it, and its save format."""
