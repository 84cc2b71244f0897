"""Where the bundle starts. It first undoes two of PyInstaller's changes to the environment."""

import os
import sys

from evaldesk.cli import main

# The loader has read this already, and the system's own programs must not get the bundle's libraries.
if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
# In a temporary folder, matplotlib would list the fonts again in every run.
os.environ.pop("MPLCONFIGDIR", None)

sys.exit(main())
