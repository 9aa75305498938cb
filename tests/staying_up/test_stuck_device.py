"""PortAudio's thread can spin for ever, flooding stderr, so this runs in a process of its own."""

import subprocess
import sys

from tests.support.paths import ROOT

# The loop needs a stale value on the thread's stack. The first stream leaves one there, if no other
# thread ends after its own.
DIES_AS_IT_OPENS = """
from pentogame.speech import devices
from pentogame.speech.microphones import MicrophoneStream
from tests.support.virtual_microphone import wait_until

def listen():
    blocks = []
    stream = MicrophoneStream(None, lambda *block: blocks.append(block))
    wait_until(lambda: len(blocks) > 5, "sound")
    return stream

first = listen()
first._stream.close()
devices._open_streams.remove(first)
stream = MicrophoneStream(None, lambda *block: None)
print("open", flush=True)
input()
stream.close()
listen().close()
"""


def test_a_server_that_dies_before_the_first_block_hangs_neither_closing_nor_exit(microphone):
    with subprocess.Popen(
        [sys.executable, "-c", DIES_AS_IT_OPENS],
        cwd=ROOT,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as child:
        try:
            assert child.stdout.readline() == b"open\n"
            microphone.kill()
            microphone.start()
            child.communicate(b"\n", timeout=60)
        finally:
            child.kill()
    assert child.returncode == 0
