"""A program in a pseudo-terminal, watched from outside. Memory and CPU time come from Linux's /proc."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time
from pathlib import Path

_ESCAPE = re.compile(rb"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))")
COLUMNS, LINES = 160, 45


class Terminal:
    """Each action starts a stopwatch, which `shows` reads."""

    def __init__(self, command, environment):
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", LINES, COLUMNS, 0, 0))
        self.restart_watch()
        self._process = subprocess.Popen(
            command,
            env=environment,
            cwd=environment["HOME"],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            start_new_session=True,
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        os.close(self._master)

    def restart_watch(self):
        self._output, self._since = b"", time.perf_counter()

    def press(self, keys):
        self.drain(0)
        self.restart_watch()
        os.write(self._master, keys.encode())
        return self

    def shows(self, pattern, patience=120):
        """The seconds from the last action until text that matches has been written."""
        wanted, searched = re.compile(pattern.encode()), 0
        while not wanted.search(_ESCAPE.sub(b"", self._output[searched:])):
            searched = max(0, len(self._output) - 4096)
            if not self._read(self._since + patience - time.perf_counter()):
                last = _ESCAPE.sub(b"", self._output)[-2000:].decode(errors="replace")
                raise RuntimeError(f"{self._process.args[0]} never showed {pattern!r}. It wrote:\n{last}")
        return time.perf_counter() - self._since

    def drain(self, seconds):
        """Take what it writes for so long, since a full terminal would block it."""
        deadline = time.perf_counter() + seconds
        while self._read(deadline - time.perf_counter()):
            self._output = self._output[-4096:]

    def settle(self, window=0.3):
        """Wait until it uses next to no CPU."""
        while self.cpu_share(window) > 8:
            pass

    def cpu_share(self, seconds):
        """Percent of one core, over so long."""
        before = self._cpu()
        self.drain(seconds)
        return (self._cpu() - before) / seconds * 100

    def megabytes(self, kind="VmHWM"):
        """The peak, or with `VmRSS` the present."""
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(re.search(rf"{kind}:\s*(\d+)", status)[1]) * 1024 / 1e6

    def _cpu(self):
        fields = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
        return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")

    def _read(self, seconds):
        if not select.select([self._master], [], [], max(0, seconds))[0]:
            return False
        try:
            data = os.read(self._master, 1 << 16)
        except OSError:
            return False
        self._output += data
        return bool(data)
