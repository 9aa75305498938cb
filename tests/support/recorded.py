"""Sessions with sound and word times, and Praat to edit their exports."""

import wave

import pandas
import parselmouth
from parselmouth.praat import call

from pentogame.game import events as ev
from pentogame.records.corrections.layers import LayerToken, Origin
from pentogame.records.corrections.revising import LayerWriter
from pentogame.records.log import read_log, write_log
from pentogame.words.tokens import Token, pauses_between
from tests.support.command import pentogame
from tests.support.played import SCENE

ODD_TEXT = 'Say "which"\n<one> & =1+1 ö'


def recorded(folder, *, research=True, share=True, words=True, language="en"):
    """Round 1 is in a recording from 10 s, and round 2 runs from it into one from 20 s."""
    study = ev.StudyInfo(name="pilot", sha256="0", list=1)
    events = [
        ev.SessionStarted(kind="study", language=language, speaker=folder.name, study=study),
        ev.Consented(research=research, share_audio=share),
        ev.AudioStarted(t=10, file="audio.wav", start=10),
        ev.RoundStarted(t=11, round=1, scene=SCENE, target="p1"),
        *_said(1, words, Token("the", 11.5, 11.7), Token("bread", 11.7, 12.0)),
        *_said(1, words, *pauses_between(12.0, 12.8), Token("cross", 12.8, 13.2, True)),
        ev.HypothesisChanged(t=13.2, round=1, piece="p1"),
        ev.PromptStarted(t=13.3, text=ODD_TEXT),
        ev.PromptEnded(t=13.6),
        ev.WizardActed(t=13.7, round=1, action="select", piece="p1"),
        ev.WizardActed(t=13.7, round=1, action="confirm", piece="p1"),
        ev.RoundEnded(t=14, round=1, outcome="found"),
        ev.RoundStarted(t=15, round=2, scene=SCENE, target="p2"),
        *_said(2, words, Token("blue", 15.2, 15.6)),
        ev.AudioStarted(t=20, file="audio-2.wav", start=20),
        *_said(2, words, Token("tea", 20.5, 21.0)),
        ev.RoundEnded(t=22, round=2, outcome="found"),
        ev.SessionEnded(t=23),
    ]
    folder.mkdir(parents=True)
    write_log(folder, events)
    for name, samples in (("audio.wav", 96_005), ("audio-2.wav", 48_000)):
        with wave.open(str(folder / name), "wb") as file:
            file.setparams((1, 2, 16_000, 0, "NONE", ""))
            file.writeframes(bytes(2 * samples))
    return folder


def _said(number, wanted, *tokens):
    for token in tokens if wanted else ():
        yield ev.TokenAdded(t=token.end, round=number, token=token)
        yield ev.BeliefChanged(t=token.end, round=number, probabilities=(0.75, 0.25))
        yield ev.TokensCommitted(t=token.end, round=number, tokens=(token,))


def exported(sessions, out, form="textgrid", *flags):
    result = pentogame("export", sessions, "--to", form, "--out", out, *flags)
    assert result.status == 0, result
    return out


def table(folder, name):
    return pandas.read_csv(folder / f"{name}.csv", keep_default_na=False, na_values=[""])


def add_layer(folder, rounds, machine=None):
    """Saves each round's tokens as a person's layer, or as that of the named machine."""
    heard = {
        number: tuple(
            token if isinstance(token, LayerToken) else LayerToken(token=token, t=token.end or 0)
            for token in tokens
        )
        for number, tokens in rounds.items()
    }
    origins = dict.fromkeys(rounds, Origin(machine=machine)) if machine else None
    writer = LayerWriter(read_log(folder), "transcribed" if machine else "corrected")
    writer.update(lambda layer: layer.model_copy(update={"rounds": heard, "origins": origins}))


class Praat:
    def __init__(self, path):
        self.path, self.grid = path, parselmouth.read(str(path))
        count = call(self.grid, "Get number of tiers")
        self.tiers = {call(self.grid, "Get tier name", n): n for n in range(1, count + 1)}

    def do(self, command, tier, *arguments):
        return call(self.grid, command, self.tiers[tier], *arguments)

    def intervals(self, tier):
        asks = ("Get start time of interval", "Get end time of interval", "Get label of interval")
        numbers = range(1, self.do("Get number of intervals", tier) + 1)
        every = (tuple(self.do(ask, tier, number) for ask in asks) for number in numbers)
        return [interval for interval in every if interval[2]]

    def type(self, time, text, tier="words"):
        self.do("Set interval text", tier, self.do("Get interval at time", tier, time), text)
        return self

    def add(self, start, end, text):
        self.do("Insert boundary", "words", start)
        self.do("Insert boundary", "words", end)
        return self.type((start + end) / 2, text)

    def save(self, form="text"):
        call(self.grid, f"Save as {form} file", str(self.path))
        return self.path
