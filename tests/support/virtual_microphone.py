"""A private PulseAudio server whose microphone hears what a test plays into it.

It drives the real sounddevice path with no sound card. Import the fixture by name:
`from tests.support.virtual_microphone import microphone`.
"""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from tests.support.voices import RATE, require


class VirtualMicrophone:
    """A process reaches it, as its default microphone, by having `environment` set."""

    def __init__(self, rate=RATE, channels=1, headphones=False):
        """With `headphones`, what is played goes to a sink of that name and is not heard."""
        require(shutil.which("pulseaudio") and shutil.which("pacat"), "pulseaudio and its utils")
        # Not pytest's folder: the path of a socket must be short.
        self._folder = Path(tempfile.mkdtemp(prefix="mic"))
        self._format = f"rate={rate} channels={channels}"
        self._outputs = ["headphones", "room"] if headphones else ["room"]
        self._server = None
        self._players = []
        self.environment = {"PULSE_SERVER": f"unix:{self._folder}/socket"}

    def start(self):
        """Start the server, also after `kill`."""
        socket = self._folder / "socket"
        socket.unlink(missing_ok=True)
        modules = [
            *(
                f"module-null-sink sink_name={name} {self._format} norewinds=1"
                for name in self._outputs
            ),
            "module-remap-source source_name=mic master=room.monitor",
            f"module-native-protocol-unix socket={socket} auth-anonymous=1",
        ]
        self._server = subprocess.Popen(
            ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"]
            + ["--disable-shm"]
            + [f"--load={module}" for module in modules],
            env=self._private_environment(),
            stderr=subprocess.DEVNULL,
        )
        wait_until(self._make_default, "the audio server to start")

    def add_headsets(self, *names):
        """Microphones that go by these names, each in a room of that name. Gives ALSA's setting."""
        lines = []
        for name in names:
            room = f"module-null-sink sink_name={name} {self._format} norewinds=1"
            subprocess.run(
                ["pactl", "load-module", *room.split()],
                env=self._private_environment(),
                capture_output=True,
                check=True,
            )
            lines.append(f'pcm.{name} {{ type pulse device "{name}.monitor" }}\n')
        (self._folder / "alsa.conf").write_text("".join(lines))
        return {"ALSA_CONFIG_PATH": f"/usr/share/alsa/alsa.conf:{self._folder}/alsa.conf"}

    def play(self, clip, wait=True, room="room"):
        """Play 16 kHz mono float32. Capture must have begun, or the start of it is missed."""
        with tempfile.TemporaryFile() as file:
            file.write(clip.astype("<f4").tobytes())
            file.seek(0)
            command = ["pacat", f"--device={room}", "--format=float32le", f"--rate={RATE}"]
            player = subprocess.Popen(
                [*command, "--channels=1", "--latency-msec=100"],
                stdin=file,
                env=self._private_environment(),
                stderr=subprocess.DEVNULL,
            )
        self._players.append(player)
        if wait:
            player.wait(len(clip) / RATE + 20)
        return player

    def kill(self):
        """As if the microphone were unplugged.

        Let open streams get their first block, or PortAudio spins for the rest of the process.
        """
        for process in filter(None, [self._server, *self._players]):
            process.kill()
            process.wait()
        self._server, self._players = None, []

    def close(self):
        self.kill()
        shutil.rmtree(self._folder)

    def _make_default(self):
        commands = (["set-default-sink", self._outputs[0]], ["set-default-source", "mic"])
        environment = self._private_environment()
        return not any(
            subprocess.run(["pactl", *command], env=environment, capture_output=True).returncode
            for command in commands
        )

    def _private_environment(self):
        homes = dict.fromkeys(["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"], str(self._folder))
        return os.environ | self.environment | homes


@pytest.fixture
def microphone(monkeypatch):
    """A running virtual microphone, the default one for this process and its children."""
    virtual = VirtualMicrophone()
    try:
        for name, value in virtual.environment.items():
            monkeypatch.setenv(name, value)
        virtual.start()
        yield virtual
    finally:
        virtual.close()


def wait_for_sound(folder):
    """Until a session at or below the folder has recorded some."""

    def recorded():
        return any(path.stat().st_size > 1000 for path in folder.rglob("audio.wav"))

    wait_until(recorded, "capture to begin")


def wait_until(condition, what, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result
