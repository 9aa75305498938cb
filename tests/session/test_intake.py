"""Two speakers' words stay apart, however they overlap."""

from hypothesis import given
from hypothesis import strategies as st

from pentogame.game import events as ev
from pentogame.session.beliefs import BeliefTracker
from pentogame.session.intake import Intake
from pentogame.session.journal import Journal
from pentogame.words.hearing import Speech
from pentogame.words.language import language_named
from pentogame.words.tokens import Token
from tests.support.scenes import SCENE, shipped

GUESSES = st.tuples(
    st.sampled_from(["speaker", "listener"]),
    st.lists(st.sampled_from(["the", "red", "blue", "cross", "t", "not"]), max_size=4),
    st.booleans(),
)


@given(st.lists(GUESSES, max_size=10))
def test_a_revoke_takes_back_its_own_speakers_word_and_the_belief_follows(guesses):
    journal = Journal(None, lambda: 0.0)
    journal.emit(ev.SessionStarted(kind="corpus", language="en"))
    journal.emit(ev.RoundStarted(round=1, scene=SCENE, target="red-X"))
    intake = Intake(1, language_named("en"))
    tracker = BeliefTracker(journal, shipped().resolver())
    settled = {"speaker": (), "listener": ()}
    said = dict(settled)
    for by, words, final in guesses:
        speech = Speech(0.0, 0.0, tuple(map(Token, words)), final, by=by)
        tracker.log_words(intake.take(speech, journal.state).events)
        said[by] = (*settled[by], *words)
        if final:
            settled[by] = said[by]

    played = journal.round
    assert played.player_tokens == said["speaker"]
    assert played.tokens_of("listener") == said["listener"]
    fresh = shipped().resolver()
    fresh.begin(SCENE)
    for token in played.tokens:
        fresh.add(token)
    for shown, true in zip(played.belief, fresh.belief.values(), strict=True):
        assert abs(shown - true) < 1e-3
