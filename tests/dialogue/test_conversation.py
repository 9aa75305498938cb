"""Replies, talk that is not meant for the game, questions, and what a round teaches."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import questions, replies
from pentogame.game import events as ev
from pentogame.game.state import state_after
from pentogame.records.log import read_log
from pentogame.resolve.examples import Example
from pentogame.session import commands
from pentogame.session.learner import Learner
from pentogame.session.play.lexicon import Lexicon
from pentogame.session.play.profiles import ProfileKeeper, profile_path, write_profile
from pentogame.session.replay.what_if.run import rerun
from tests.support.conversing import Conversation
from tests.support.scenes import SCENE, belief_after, shipped


@pytest.mark.parametrize("guess", ["ask", "pick"])
@pytest.mark.parametrize(
    ("language", "first", "guessed", "reply", "target"),
    [
        ("en", "in the middle", "yellow-U", "no, the one below it", "green-L"),
        ("en", "in the middle", "yellow-U", "two to the left", "pink-V"),
        ("en", "the T", "red-T", "further left", "blue-T"),
        ("en", "the cross", "red-X", "the other one", "blue-X"),
        ("en", "the red one", "red-X", "right shape, wrong colour", "blue-X"),
        ("en", "at the top", "blue-T", "like that but red", "red-T"),
        ("en", "the cross", "red-X", "yes, but the blue one", "blue-X"),
        ("en", "the cross", "red-X", "not even close", "blue-X"),
        ("en", "the cross", "red-X", "scrap that, the orange one", "orange-P"),
        ("de", "in der Mitte", "yellow-U", "nein, das darunter", "green-L"),
        ("de", "das T", "red-T", "weiter links", "blue-T"),
        ("de", "das Kreuz", "red-X", "das andere", "blue-X"),
        ("de", "am Rand", "blue-T", "so eins, aber in Rot", "red-T"),
        ("de", "das Kreuz", "red-X", "ja, aber das blaue", "blue-X"),
    ],
)
def test_a_reply_refers_to_what_the_game_asked_or_picked(
    guess, language, first, guessed, reply, target
):
    talk = Conversation(target, language)
    talk.say(first)
    getattr(talk, guess)(guessed)
    talk.say(reply)
    assert talk.leader == target
    assert talk.round.picks == ((guessed,) if guess == "pick" else ())


@pytest.mark.parametrize(
    ("language", "reply"),
    [("en", text) for text in ("bingo", "you got it", "okay", "yes, the blue one")]
    + [("de", text) for text in ("ja", "genau das", "Volltreffer")],
)
def test_a_yes_picks_at_once(language, reply):
    talk = Conversation("blue-X", language)
    talk.ask("blue-X")
    talk.say(reply)
    assert talk.round.outcome == "found"


def test_a_lone_right_is_asked_about_unless_nothing_lies_to_the_right():
    talk = Conversation("red-T")
    talk.ask("blue-T")
    talk.say("right")
    talk.wait()
    assert (talk.round.picks, talk.round.asking.text) == ((), "Is it this one, or further right?")
    talk.ask("red-T")
    talk.say("right")
    assert talk.round.outcome == "found"


def test_a_yes_that_began_before_the_question_does_not_answer_it():
    talk = Conversation()
    talk.now = 5.0
    talk.ask("red-X")
    talk.say("yes", start=4.5)
    assert (talk.round.picks, talk.round.question) == ((), "red-X")


def test_talk_that_describes_nothing_is_kept_but_moves_picks_and_teaches_nothing():
    talk = Conversation()
    prior = talk.round.belief
    for text in ("hmm", "okay", "what shall we have for dinner", "my train was late again", "no"):
        talk.say(text)
        talk.wait()
    talk.say("the blue cross", unclear=True)
    talk.wait()
    assert (talk.round.belief, talk.round.hypothesis, talk.round.turns) == (prior, None, ())
    assert "dinner" in talk.round.tokens and {step.use for step in talk.round.steps} == {"aside"}
    talk.say("the blue cross")
    talk.wait()
    assert [lesson.tokens for lesson in talk.learner.catch_up(talk.journal.state)] == [
        ("the", "blue", "cross")
    ]


@pytest.mark.parametrize("text", ["huh", "did you feed the dog", "hmm"])
def test_such_talk_leaves_a_question_open(text):
    talk = Conversation()
    talk.say("the cross")
    talk.ask("red-X")
    talk.say(text)
    talk.wait()
    assert (talk.round.question, talk.round.picks) == ("red-X", ())


def test_starting_again_clears_the_words_and_help_explains():
    talk = Conversation()
    prior = talk.round.belief
    talk.say("the green one")
    talk.say("start again")
    talk.wait()
    assert talk.round.belief == pytest.approx(prior)
    assert (talk.round.player_tokens, talk.round.turns) == ((), ())
    talk.say("help")
    assert "start again" in talk.round.remark


@pytest.mark.parametrize(
    ("language", "first", "answer"),
    [("en", "the cross", "blue"), ("de", "das Kreuz", "das blaue")],
)
def test_it_asks_what_splits_the_pieces_and_a_word_is_enough(language, first, answer):
    talk = Conversation("blue-X", language, source="typed")
    talk.type(first)
    assert {option.pieces[0] for option in talk.round.asking.options} & {"red-X", "blue-T"}
    talk.type(answer)
    assert talk.round.picks == ("blue-X",)


def test_an_option_can_be_counted_and_a_side_answered_by_key():
    options = (ev.Option(text="a", pieces=("red-X",)), ev.Option(text="b", pieces=("blue-X",)))
    for offered, answer in (
        (options, commands.Type(round=1, text="the latter", final=True)),
        (options[:1], commands.Answer(round=1, yes=False)),
    ):
        talk = Conversation("blue-X")
        talk.say("the cross")
        talk.journal.emit(ev.Asked(round=1, text="?", options=offered))
        talk.runner.command(answer)
        talk.wait()
        assert talk.round.picks == ("blue-X",)


def test_it_owns_up_to_a_word_then_learns_it_and_hears_it_alone():
    talk = Conversation("orange-P", source="typed")
    talk.type("the zorp")
    assert talk.round.asking.text.startswith("I don't know “zorp”. Wh")
    question = talk.round.asking
    talk.type("no idea")
    assert talk.round.asking and talk.round.asking.about != question.about
    talk.type("orange")
    assert talk.round.outcome == "found"
    for _ in range(2):
        talk.begin("orange-P")
        talk.type("zorp")
        assert talk.leader == "orange-P"
        talk.type("the orange zorp")


def test_a_skipped_round_and_the_words_before_a_wrong_pick_teach_nothing():
    talk = Conversation("orange-P")
    talk.say("the zorp")
    talk.runner.end("skipped")
    talk.begin("orange-P")
    talk.say("the blick")
    talk.pick("red-X")
    talk.say("no sorry, the orange one")
    talk.wait()
    talk.begin("red-T")
    assert [lesson.tokens for lesson in talk.learner.lessons] == [("the", "orange", "one")]


def test_a_stored_profile_stays_whole_and_only_its_names_are_learnt():
    said = ["no", "sorry", "huh", "too much trouble", "no but teh spaceship", "teh spaceship sorry"]
    rounds = [Example(SCENE, text.split(), "orange-P") for text in said * 3]
    path = profile_path("ada", "en", "pentomino")
    path.parent.mkdir(parents=True)
    write_profile(path, "ada", rounds)
    stored = path.read_bytes()
    learner = Learner({"pentomino": shipped()}, known=ProfileKeeper("ada", "en", "pentomino").known)
    resolver = learner.adapted_resolver("pentomino")
    lexicon = Lexicon(resolver, shipped(), "en")
    lexicon.review(learner.lessons)
    assert [each.word for each in lexicon.words] == ["spaceship"]
    assert belief_after(resolver, "no")["orange-P"] < 0.5
    assert path.read_bytes() == stored


UTTERANCES = [
    *("the cross", "red", "no", "yes", "hmm", "the other one", "further left", "start again"),
    *("is dinner ready", "help", "no idea", "right", "like that but green", "the first one"),
]


@settings(max_examples=25, deadline=None)
@given(st.lists(st.sampled_from([*UTTERANCES, None, None, None]), max_size=12))
def test_any_conversation_is_its_log_and_what_if_gives_its_beliefs(tmp_path_factory, script):
    folder = tmp_path_factory.mktemp("talk")
    talk = Conversation("purple-Z", folder=folder)
    for text in script:
        if text:
            talk.say(text)
        else:
            talk.wait(3.1)
        assert sum(talk.round.belief) == pytest.approx(1)
    talk.journal.close()
    assert read_log(folder).state == talk.journal.state
    again = state_after(rerun(talk.events, Learner({"pentomino": shipped()}))).round
    assert again.belief == pytest.approx(talk.round.belief)
    assert [step.use for step in again.steps] == [step.use for step in talk.round.steps]


def test_real_questions_save_a_vague_player_turns():
    real, alone = questions.compare("pentomino", 15)
    assert all(played.outcome == "found" for played, _ in real)
    assert sum(turns for _, turns in real) < 0.7 * sum(turns for _, turns in alone)


def test_blind_replies_lead_to_the_target_and_remarks_to_no_pick():
    judged = replies.replies()
    assert sum(map(replies.leads_to_target, judged)) > 0.88 * len(judged)
    assert not [each for each in replies.remarks() if each["action"]["do"] == "pick"]
