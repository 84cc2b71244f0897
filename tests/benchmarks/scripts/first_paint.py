"""The `evaldesk` command, until its histogram, grid and metrics are first painted."""

from painted import leave_once_painted

from evaldesk.cli import main

leave_once_painted()
main([])
raise SystemExit("no window was shown")
