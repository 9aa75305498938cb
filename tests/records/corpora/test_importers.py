import pytest

from pentogame.records.corpora.catalogue import corpus_examples, read_corpus, save_logs
from pentogame.records.examples import read_examples
from pentogame.scene.pieces import Piece
from tests.support.connected import committed
from tests.support.native import MAKERS

SIL = "<sil>"


@pytest.fixture
def read(tmp_path):
    return lambda name: read_corpus(name, MAKERS[name](tmp_path))


def reasons(corpus):
    return {skipped.round: skipped.reason for skipped in corpus.skipped}


@pytest.mark.parametrize("name", MAKERS)
def test_saved_sessions_give_the_same_examples_as_the_corpus_itself(name, read, tmp_path):
    logs = read(name).logs
    save_logs(logs, tmp_path / "out")
    assert read_examples([tmp_path / "out"]) == corpus_examples(name, tmp_path)
    for log in logs:
        times = [event.t for event in log.events]
        assert times == sorted(times)
        assert (log.header.kind, log.header.corpus) == ("corpus", name)
        assert log.state.end
        assert all(committed(played) == len(played.steps) for played in log.state.rounds)


def test_take_has_measured_words_and_pauses_but_no_confirmation(read):
    first, second = read("take").logs[0].state.rounds
    assert first.tokens == ["ähm", SIL, SIL, "tü-", "türkises", "t"]
    word = first.steps[4].token
    assert (word.start, word.end, word.estimated) == (2.7, 3.5, False)
    assert (second.tokens, second.picks, second.outcome) == (["hufeisen"], ("tile-0",), "found")


def test_take_lays_pieces_out_in_its_corners_and_orders_them_by_place(read):
    first = read("take").logs[0].state.rounds[0]
    assert first.scene.ids == ["tile-2", "tile-1", "tile-0"]
    assert first.scene.piece(first.target) == Piece(
        "tile-1", "T", "#00ffff", 0.8485, 0.1111, size=0.061
    )


def test_take_accounts_for_every_episode(read):
    assert reasons(read("take")) == {
        "3": "no words in an instruction",
        "4": "no piece was selected",
        "5": "no scene file",
        "6": "the transcript has no such episode",
    }


def test_takecv_gives_the_cameras_view_and_keeps_the_answer_out_of_it(read):
    corpus = read("takecv")
    (played,) = corpus.logs[0].state.rounds
    assert played.tokens == ["äh", "hinterm", SIL, "turm", SIL, SIL, SIL, "socke"]
    assert played.steps[0].token.estimated
    assert (played.scene.ids, played.target, played.landmark) == (["0", "7"], "7", "0")
    guesses = {"shape_guess": {"I": 0.25, "L": 0.75}, "color_guess": {"pink": 0.1, "red": 0.9}}
    assert played.scene.piece("7") == Piece(
        "7", "L", "#c82010", 0.25, 0.75, size=0.08, rotation=-12.3, **guesses
    )
    assert ("takecv-r2_p1", "1", "the recording has no transcript") in corpus.skipped


def test_takecv_parts_share_their_speaker_and_keep_their_order(tmp_path):
    examples = corpus_examples("takecv", MAKERS["takecv"](tmp_path)).examples
    assert [(e.speaker, e.tokens[-1]) for e in examples] == [
        ("takecv:r1", "socke"),
        ("takecv:r1", "stiefel"),
    ]


def test_hawkins_has_the_directors_words_and_the_matchers_pick(read):
    corpus = read("hawkins")
    found, missed, unanswered = corpus.logs[0].state.rounds
    assert [log.header.speaker for log in corpus.logs] == ["g1", "g2"]
    assert (found.tokens, found.seconds) == (["a", "skater", "gliding", "yep"], 5)
    assert found.steps[0].token.start is None
    assert (found.scene.ids, found.scene.placed) == (list("ABCDEFGHIJKL"), False)
    assert (missed.target, missed.picks, missed.outcome) == ("H", ("A",), "missed")
    assert (unanswered.picks, unanswered.outcome) == ((), "missed")
    assert reasons(corpus) == {
        "3": "the director's text has no letters",
        "4": "the director wrote nothing",
    }


def test_kth_has_both_peoples_words_and_the_scene_before_the_move(read):
    corpus = read("kth")
    (played,) = corpus.logs[0].state.rounds
    assert [log.header.speaker for log in corpus.logs] == ["pair-1", "pair-2"]
    assert " ".join(played.tokens) == "uh a can- canoe like a v which <sil> <sil> <sil> scarlet"
    assert [step.token.text for step in played.steps if step.by == "listener"] == ["which"]
    assert played.scene.piece(played.target) == Piece("1", "boat", "#ff0000", 0.1, 0.9, size=0.2)
    assert (played.picks, played.outcome) == (("2", "1"), "found")
    assert reasons(corpus) == {"0": "no target is noted"}


def test_kilogram_groups_by_worker_or_else_by_time_and_counts_each_naming_once(read):
    corpus = read("kilogram")
    assert {log.header.speaker: len(log.state.rounds) for log in corpus.logs} == {
        "batch-20200101-1000": 1,
        "worker-w1": 20,
        "batch-20200101-1500": 1,
    }
    assert reasons(corpus) == {"page-C": "the name has no words"}


def test_kilogram_sets_a_figure_among_eleven_of_its_own_kind(read):
    (classic,), others, _ = (log.state.rounds for log in read("kilogram").logs)
    assert (classic.tokens, classic.target) == (["a", "juggler"], "C")
    assert classic.scene.ids == list("ABCDEFGHIJKL")
    assert len({played.scene for played in others}) > 10
    for played in others:
        assert played.scene.ids == sorted(played.scene.ids)
        assert [id[:6] for id in played.scene.ids] == ["page1-"] * 12
