"""The command line."""

from evaldesk.cli.commands import main

__all__ = ["main"]
