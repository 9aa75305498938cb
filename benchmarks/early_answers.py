"""How many answers over the game's voice are heard, and how many of its own words are taken.

    python -m benchmarks.early_answers [--tuning] [--live]

The questions are the system's voice. The answers are synthetic, and with ../shared/corpora also
people's "yes" and "no". `--live` plays through the virtual microphone, not a simulated room.
"""

import argparse
import os
from itertools import cycle
from pathlib import Path

import numpy as np

from pentogame.speech.clock import SessionClock
from pentogame.speech.ear import Ear
from pentogame.speech.loudspeaker import Loudspeaker
from pentogame.speech.moonshine.recogniser import Moonshine
from pentogame.speech.sound_files import read_blocks
from pentogame.speech.sources import MicrophoneSource
from pentogame.speech.system_voice import find_voice
from pentogame.words.hearing import Silence
from tests.support.hearings import final_words, hear
from tests.support.rooms import Room, filtered, mixed
from tests.support.virtual_microphone import VirtualMicrophone, wait_until
from tests.support.voices import HELD_OUT, JOHN, RATE, say, silence

PEOPLE = Path(__file__).resolve().parents[2] / "shared" / "corpora" / "speech-commands"
TUNING_QUESTIONS = [
    "This one?",
    "The red one or the blue one?",
    "On the left?",
    "The green one or the red one?",
    "Is it this one? Say yes or no.",
    "I don't know 'anchor'. What shape is it?",
]
QUESTIONS = [
    "At the top?",
    "The red one or the green one?",
    "No? Then is it this one?",
    "I don't know 'ladder'. What colour is it?",
]
ROOMS = {
    "headphones": Room(0),
    "faint loudspeaker": Room(0.03),
    "quiet loudspeaker": Room(0.1),
    "loudspeaker": Room(1),
    "loud, late, drifting": Room(2, delay=0.35, drift=5e-5),
    "reverberant": Room(1, delay=0.25, ringing=0.8, reverberation=0.035),
    "output stalls": Room(1, dropout=0.08),
}
# When the answer begins, in seconds before the question ends.
EARLY = {"over it": 0.6, "at its end": 0.1}
PLAYERS_LOUDNESS = 0.7  # of the question's, before the room's gain


def answers(tuning):
    voice = JOHN if tuning else HELD_OUT
    found = [(text, say(text, voice=voice)) for text in ("yes", "the red one", "the green one")]
    for word in ("yes", "no"):
        clips = sorted((PEOPLE / word).glob("*.*"))
        for path in clips[:1] if tuning else clips[-6:-3]:
            clip = np.concatenate(list(read_blocks(path, 10)))
            audible = np.flatnonzero(np.abs(clip) > 0.05 * np.abs(clip).max())
            found.append((word, clip[max(audible[0] - 800, 0) : audible[-1] + 800]))
    return found


def beside(question, answer):
    return answer * (PLAYERS_LOUDNESS * question.std() / answer.std())


def as_text(words):
    return " ".join("yes" if word == "yeah" else word for word in words)


def simulated(room, recogniser):
    def words_heard(question, answer, early, seed):
        end = 0.3 + len(question) / RATE + room.delay
        heard = mixed(end + 2, (0.3, room.echo(question, seed)), (end - early, answer))
        return final_words(hear(filtered(heard, (question, 0.3, end - room.delay / 2)), recogniser))

    return words_heard


def live(microphone, ear, clock, news):
    loudspeaker = Loudspeaker(None)

    def words_heard(question, answer, early, seed):
        news.clear()
        ear.hear_through(question)
        loudspeaker.play_samples(question)
        wait_until(lambda: loudspeaker.position, "the question to begin")
        before = silence(max(len(question) / RATE - early - 0.1, 0))
        player = microphone.play(np.concatenate([before, answer]), wait=False)
        wait_until(lambda: not loudspeaker.playing, "the question's end")
        ear.playing_stopped()
        player.wait()
        end = clock.now() + 1.2
        wait_until(lambda: news and isinstance(news[-1], Silence) and news[-1].time > end, "words")
        return final_words(news)

    return words_heard


def report(name, words_heard, questions, replies, repeats):
    own = [
        word
        for seed, question in enumerate(questions * repeats)
        for word in words_heard(question, silence(0), 0, seed)
    ]
    cells = []
    for when, early in EARLY.items():
        trials = list(zip(replies, cycle(questions)))
        heard = [
            as_text(words_heard(question, beside(question, clip), early, seed))
            for seed, ((_, clip), question) in enumerate(trials)
        ]
        missed = [
            (text, got) for ((text, _), _), got in zip(trials, heard, strict=True) if text != got
        ]
        cells.append(f"{when} {len(trials) - len(missed)}/{len(trials)} {missed or ''}")
    print(
        f"{name}: own words in {len(questions) * repeats} questions {own}",
        *cells,
        sep="\n  ",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--live", action="store_true")
    parser.add_argument("--room", choices=ROOMS, action="append", help="all if not given")
    options = parser.parse_args()
    recogniser = Moonshine()
    voice = find_voice("en")
    questions = [voice.render(text) for text in (TUNING_QUESTIONS if options.tuning else QUESTIONS)]
    replies = answers(options.tuning)
    alone = [
        as_text(final_words(hear(mixed(2.5, (0.5, beside(questions[0], clip))), recogniser)))
        == text
        for text, clip in replies
    ]
    print(f"With no question, {sum(alone)}/{len(alone)} answers are heard word for word.")
    if not options.live:
        for name in options.room or ROOMS:
            report(name, simulated(ROOMS[name], recogniser), questions, replies, repeats=2)
        return
    microphone = VirtualMicrophone()
    os.environ.update(microphone.environment)
    news = []
    clock = SessionClock()
    ear = Ear(MicrophoneSource(None), recogniser, clock, news.append)
    try:
        microphone.start()
        ear.start()
        wait_until(lambda: news, "capture to begin")
        words_heard = live(microphone, ear, clock, news)
        report("virtual microphone", words_heard, questions, replies, repeats=2)
    finally:
        ear.close()
        microphone.close()


if __name__ == "__main__":
    main()
