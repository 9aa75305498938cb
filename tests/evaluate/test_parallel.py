import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

BUSY = """
import os, time
from pentogame.evaluate.parallel import in_parallel

def work():
    os.write(1, b"working\\n")
    time.sleep(120)

in_parallel([work, work], "Waiting", jobs=2)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it uses process groups")
@pytest.mark.parametrize("how", ["terminate", "kill"])
def test_workers_end_with_the_command(how):
    command = subprocess.Popen(
        [sys.executable, "-c", BUSY], stdout=subprocess.PIPE, start_new_session=True
    )
    try:
        assert [command.stdout.readline() for _ in range(2)] == [b"working\n"] * 2
        getattr(command, how)()
        # The output closes only when every process that shares it has ended.
        assert command.communicate(timeout=30)[0] == b""
    except BaseException:
        with suppress(ProcessLookupError):
            os.killpg(command.pid, signal.SIGKILL)
        raise
