import json

import pytest

from pentogame.session.journal import Journal
from tests.support.command import pentogame, refusal
from tests.support.voices import save, say

PIECES = [
    {"id": "p1", "shape": "X", "color": "#e02424", "x": 0.25, "y": 0.125},
    {"id": "p2", "shape": "T", "color": "#1f4fe0", "x": 0.75, "y": 0.6},
    {"id": "p3", "shape": "F", "color": "#22a33a", "x": 0.3, "y": 0.8},
]
ROUND = {"id": "r1", "board": "pentomino", "text": "The red cross.", "pieces": PIECES}


@pytest.fixture
def file(tmp_path):
    def write(*rounds):
        path = tmp_path / "rounds.jsonl"
        path.write_text("".join(json.dumps(given) + "\n" for given in rounds))
        return path

    return write


def answers(*arguments):
    result = pentogame("resolve", *arguments)
    assert result.status == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()]


def test_text_is_resolved_word_by_word(file):
    (answer,) = answers(file(ROUND))
    assert (answer["id"], answer["heard"], answer["ranking"][0]) == ("r1", "the red cross", "p1")
    assert sum(answer["probabilities"].values()) == pytest.approx(1)
    assert answer["steps"] == [
        {"heard": "the", "best": None},
        {"heard": "the red", "best": "p1"},
        {"heard": "the red cross", "best": "p1"},
    ]


def test_audio_is_resolved_before_it_ends(file, tmp_path):
    clip = say(0.3, "the blue piece on the right of the board", 0.2)
    save(tmp_path / "clip.wav", clip, rate=44100, channels=2)
    (answer,) = answers(file(ROUND | {"text": None, "audio": ".\\clip.wav"}))
    assert answer["ranking"][0] == "p2"
    first = next(step for step in answer["steps"] if step["best"] == "p2")
    assert first["time"] < len(clip) / 16000 - 0.7


def test_a_target_teaches_only_later_rounds_of_the_same_speaker(file):
    named = ROUND | {"text": "the gizmo", "speaker": "Zoë", "target": "p3"}
    path = file(named, *(named | {"speaker": name} for name in ("s2", None, "Zoe\u0308")))
    shares = [answer["probabilities"]["p3"] for answer in answers(path)]
    assert shares[0] == shares[1] == shares[2] < 0.6 < 0.9 < shares[3]
    assert len({answer["probabilities"]["p3"] for answer in answers(path, "--no-adapt")}) == 1


def test_a_file_as_an_editor_saves_it_gives_the_same(file, tmp_path):
    pieces = [{"ID": p["id"], "Shape": p["shape"].lower(), "Colour": p["color"].upper(),
               "X": str(p["x"]), "Y": p["y"]} for p in PIECES]  # fmt: skip
    line = json.dumps(ROUND | {"board": "Pentomino ", "pieces": pieces})
    saved = tmp_path / "saved.jsonl"
    saved.write_bytes(f"\r\n{line}\r\n\r\n".encode("utf-8-sig"))
    assert answers(saved) == answers(file(ROUND))


def test_odd_but_valid_rounds(file):
    empty, alone = answers(file(ROUND | {"text": "?"}, ROUND | {"id": 7, "pieces": PIECES[:1]}))
    assert empty["steps"] == [] and len(empty["ranking"]) == 3
    assert (alone["id"], alone["probabilities"]) == (7, {"p1": 1})


def test_a_misspelt_key_is_pointed_out(file):
    assert "speeker" in pentogame("resolve", file(ROUND | {"speeker": "s1"})).err


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"board": "chess"}, "no board 'chess'"),
        ({"target": "p9"}, "no piece 'p9'"),
        ({"text": None}, "neither text nor audio"),
        ({"audio": "a.wav"}, "both text and audio"),
        ({"text": None, "audio": "missing.wav"}, "missing.wav"),
        ({"text": None, "audio": "clips\new.wav"}, "a backslash is an escape"),
        ({"text": "word " * 3000}, "more than 2,000 words"),
        ({"pieces": []}, "1 to 5000 pieces"),
        ({"pieces": PIECES * 2}, "2 pieces have the id 'p1'"),
        ({"pieces": [PIECES[0] | {"shape": "Q"}]}, "pieces[0]: 'Q' is no pentomino shape"),
        ({"pieces": [PIECES[0] | {"x": 250}]}, "between 0 and 1"),
        ({"pieces": [PIECES[0] | {"color": "reddish"}]}, "'reddish' is no colour"),
        ({"pieces": [{"id": "p1"}]}, "pieces[0].shape"),
    ],
)
def test_a_bad_round_is_named_with_its_line_and_cause(file, change, cause):
    message = refusal("resolve", file(ROUND, ROUND | change))
    assert "rounds.jsonl, line 2" in message and cause in message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no rounds"),
        (b"[" * 100_000, "line 1"),
        ("{}".encode("utf-16"), "not UTF-8"),
        (rb'{"audio": "C:\Users\one.wav"}', "a backslash is an escape"),
    ],
    ids=["empty", "nested", "utf-16", "windows path"],
)
def test_a_file_that_holds_no_rounds(tmp_path, content, cause):
    (tmp_path / "rounds.jsonl").write_bytes(content)
    assert cause in refusal("resolve", tmp_path / "rounds.jsonl")


def test_only_the_latest_beliefs_are_held(file, monkeypatch):
    journals = []

    def watched(*arguments):
        journals.append(Journal(*arguments))
        return journals[-1]

    monkeypatch.setattr("pentogame.session.resolve_file.Journal", watched)
    answers(file(ROUND | {"text": "the red cross " * 50}))
    held = [bool(step.belief) for step in journals[0].round.steps]
    assert held == [False] * 50 + [True] * 100


def dialogue(*turns, **more):
    return ROUND | {"text": None, "turns": list(turns)} | more


def test_turns_go_through_the_games_rules_and_give_its_next_action(file):
    first = {"text": "on the left"}
    plain, below, yes, wrong, aside, unanswered = answers(
        file(
            ROUND,
            dialogue(first, {"asked": "p1"}, {"text": "No, the one below it."}),
            dialogue(first, {"asked": "p3"}, {"text": "bingo"}, target="p2"),
            dialogue({"text": "the red cross"}, {"picked": "p1"}),
            dialogue({"text": "when does your train leave"}),
            dialogue(first, {"asked": "p1"}),
        )
    )
    assert plain["action"] == {"do": "pick", "piece": "p1"}
    assert (below["heard"], below["ranking"][0]) == ("on the left no the one below it", "p3")
    assert (yes["action"], yes["ranking"][0]) == ({"do": "pick", "piece": "p3"}, "p3")
    assert (wrong["probabilities"]["p1"], wrong["action"]["do"]) == (0, "ask")
    assert aside["action"] == unanswered["action"] == {"do": "wait"}
    assert aside["probabilities"]["p1"] == pytest.approx(1 / 3)


def test_a_reply_can_be_spoken(file, tmp_path):
    save(tmp_path / "reply.wav", say(0.3, "No, the one below it.", 0.5))
    (answer,) = answers(file(dialogue({"asked": "p1"}, {"audio": "reply.wav"})))
    assert answer["ranking"][0] == "p3"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (dialogue({"asked": "p9"}), "turns[0]: there is no piece 'p9'"),
        (dialogue({"text": "a"}, {"text": "b", "picked": "p1"}), "turns[1]: a turn has exactly"),
        (dialogue({"picked": "p1"}, {"asked": "p1"}), "has ruled 'p1' out"),
        (dialogue(*({"picked": piece["id"]} for piece in PIECES)), "not every piece"),
        (dialogue(text="red"), "turns beside text"),
        (dialogue(*[{"text": "a"}] * 201), "at most 200"),
    ],
)
def test_impossible_turns_are_refused(file, given, cause):
    assert cause in refusal("resolve", file(given))
