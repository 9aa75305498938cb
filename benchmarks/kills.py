"""SIGKILL at random moments, in games with a named player and in a study that is then resumed.

python -m benchmarks.kills [COUNT]

Both hear a synthetic voice through the virtual microphone and the real recogniser, with no window.
They log and save all the time, so that kills also fall into writes.
"""

import math
import multiprocessing
import os
import sys
import tempfile
import time
import wave
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np

from pentogame.records.folders import sessions_below
from pentogame.records.health import check_session
from pentogame.records.log import read_log
from pentogame.session import commands
from pentogame.session.play.profiles import read_profile
from pentogame.session.play.setup import GameSetup
from pentogame.session.study.setup import StudySetup
from tests.support.connected import Connected, committed
from tests.support.studies import write_study
from tests.support.virtual_microphone import VirtualMicrophone, wait_until
from tests.support.voices import RATE, say

LONGEST_PLAY_SECONDS = 3.0
LONGEST_OPENING_SECONDS = 0.6
# What a victim shares with its killer: where its clock began, and the time of its latest event.
ORIGIN, SHOWN = range(2)

# Forked from a process that has done the slow imports.
victims = multiprocessing.get_context("forkserver")
victims.set_forkserver_preload(
    [f"pentogame.session.{name}" for name in ("play.opening", "study.opening")] + ["pytest"]
)


@dataclass(frozen=True)
class Kill:
    kind: str
    events_lost: float | None
    """Seconds, as for the audio. None if the kill came while the session was opening."""
    audio_lost: float | None
    profile_rounds: int
    sessions_opened: int
    profiles_loaded: int
    """The player's own, and the copies in the sessions."""


def play(folder, environment, shared):
    os.environ.update(environment)
    game = Connected(GameSetup(player="Ann", out=folder / "games"))
    game.start()
    while not game.failure:
        if current := game.state.round:
            share(shared, game.state, game.now())
            game.send(commands.Forget(word="unsaid"))  # saves the profile
            if committed(current):
                game.send(commands.Skip(round=current.number))
        time.sleep(0.05)
    sys.exit(game.failure)


def study(folder, environment, shared):
    os.environ.update(environment)
    session = Connected(StudySetup(folder / "study.toml", "P01"), "wizard")
    mirror = session.mirror
    session.start()
    while not mirror.failure:
        mirror.refresh()
        stage, current = mirror.state.study.stage, mirror.state.round
        if stage == "consent":
            participant = Connected(role="participant", host=session.host)
            participant.send(commands.Consent(research=True, share_audio=False))
        elif stage and stage != "trials":
            mirror.send(commands.Leave(stage=stage))
        elif mirror.state.paused:
            mirror.send(commands.Pause(on=False))
        elif current and mirror.gauges.recording:
            share(shared, mirror.state, mirror.gauges.now)
            mirror.send(commands.Note(text="still here"))
            if committed(current):
                mirror.send(commands.Act(round=current.number, action="skip"))
        time.sleep(0.05)
    sys.exit(mirror.failure)


def share(shared, state, now):
    shared[SHOWN] = state.time
    shared[ORIGIN] = min(shared[ORIGIN], time.perf_counter() - now)


def kill_once(run, folder, microphone, random, while_opening):
    """Raises if any session or profile in the folder no longer opens."""
    environment = microphone.environment | {"PENTOGAME_HOME": str(folder / "home")}
    shared = victims.Array("d", [math.inf, 0], lock=False)
    victim = victims.Process(target=run, args=(folder, environment, shared))
    talk = microphone.play(np.tile(say("the red cross", 0.4), 40), wait=False)
    victim.start()
    try:
        if not while_opening:
            wait_until(lambda: shared[ORIGIN] < math.inf or not victim.is_alive(), "a round", 60)
        longest = LONGEST_OPENING_SECONDS if while_opening else LONGEST_PLAY_SECONDS
        time.sleep(random.uniform(0, longest))
        assert victim.is_alive(), "the session had stopped by itself"
    finally:
        killed = time.perf_counter()
        victim.kill()
        victim.join()
        talk.kill()
        talk.wait()

    logs = [read_log(session) for session in sessions_below(folder)]
    profiles = [read_profile(path) for path in folder.glob("home/players/*/*.json")]
    copies = [read_profile(path) for path in folder.glob("games/*/player.json")]
    counts = sum(len(profile.rounds) for profile in profiles), len(logs), len(profiles + copies)
    ends = {log.folder: [audio_end(log, audio) for audio in log.state.audio] for log in logs}
    assert not any(check_session(log.folder).warnings for log in logs)
    if shared[ORIGIN] == math.inf:
        return Kill(run.__name__, None, None, *counts)
    own = (log for log in logs if log.header.kind == run.__name__)
    last = max(own, key=lambda log: log.header.started)
    events_lost = max(shared[SHOWN] - last.state.time, 0)
    audio_lost = max(killed - shared[ORIGIN] - ends[last.folder][-1], 0)
    return Kill(run.__name__, events_lost, audio_lost, *counts)


def audio_end(log, audio):
    """As other programs read it, which trust the file's header."""
    with wave.open(str(log.folder / audio.file)) as sound:
        return audio.start + sound.getnframes() / RATE


def kills(count, folder, microphone, seed=0):
    """Games and the study take turns, and every fifth kill comes just after the launch."""
    write_study(folder, trials={"practice": 0, "main": 200})
    random = Random(seed)
    for number in range(count):
        yield kill_once((play, study)[number % 2], folder, microphone, random, number % 5 == 2)


def main(count):
    microphone = VirtualMicrophone()
    try:
        microphone.start()
        with tempfile.TemporaryDirectory() as folder:
            done = list(kills(count, Path(folder), microphone))
    finally:
        microphone.close()
    last = done[-1]
    print(f"{count} kills. After each, every session and profile so far was opened. At the end:")
    print(f"{last.sessions_opened} sessions, {last.profiles_loaded} profiles with their copies,")
    print(f"and {last.profile_rounds} rounds in the player's profile.")
    print("kind   kills  in a round  events lost, most  audio lost, median / most")
    for kind in ("play", "study"):
        own = [kill for kill in done if kill.kind == kind]
        running = [kill for kill in own if kill.audio_lost is not None]
        audio = [kill.audio_lost for kill in running]
        print(
            f"{kind:6} {len(own):5} {len(running):11} {max(k.events_lost for k in running):16.2f} s"
            f" {np.median(audio):17.2f} / {max(audio):.2f} s"
        )
    return any(max(kill.events_lost or 0, kill.audio_lost or 0) > 1 for kill in done)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 100))
