"""How another program starts this passdown."""

import os
import sys


def launcher() -> list[str]:
    """How to start this passdown from anywhere. A symlink is not resolved: pipx's and uv's outlive an upgrade."""
    for candidate in (sys.argv[0], os.path.join(os.path.dirname(sys.executable), "passdown")):
        if os.path.basename(candidate) == "passdown" and os.path.isfile(candidate) and os.access(candidate, os.X_OK):
            return [os.path.abspath(candidate)]
    # Without -P, a folder called passdown in the person's project would be run instead.
    return [sys.executable, "-P", "-m", "passdown"]
