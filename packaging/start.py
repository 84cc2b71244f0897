"""Sets evaldesk up in .venv and starts it. It needs nothing but Python.

python packaging/start.py [ARGUMENTS]           open the application
python packaging/start.py --test [ARGUMENTS]    run the tests

This file only turns away a Python that will not do. Even Python 2 can parse it, and so gets as far as being told.
"""

import os
import sys
import sysconfig

# The Pythons for which every library in pins.txt has a wheel.
OLDEST = (3, 11)
NEWEST = (3, 14)

if not OLDEST <= sys.version_info[:2] <= NEWEST:
    unfit = sys.version.split()[0]
elif sys.maxsize < 2**32:
    unfit = "a 32-bit build"
elif sysconfig.get_config_var("Py_GIL_DISABLED"):
    unfit = "a free-threaded build"
elif sysconfig.get_platform() == "win-arm64":
    unfit = "a build for ARM, where Windows also runs the one for x64"
else:
    unfit = ""

if unfit:
    oldest, newest = (".".join(map(str, version)) for version in (OLDEST, NEWEST))
    python = ("py -" if os.name == "nt" else "python") + newest
    problem = "evaldesk needs Python " + oldest + " to " + newest + ", and this is " + unfit + "."
    sys.exit(problem + " Install the usual 64-bit Python " + newest + ", and run:\n\n    " + python + " " + sys.argv[0])

if __name__ == "__main__":
    from starting import main

    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
