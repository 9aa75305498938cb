"""python -m benchmarks.replies [FOLDER] [--errors]

Model-written replies, off-topic remarks and plain descriptions, typed into `resolve`. Their writers
saw only screenshots. The default set is blind: if you study its errors, replace it.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from random import Random

from benchmarks.untidy import read_descriptions
from pentogame.records.round_file import read_round_file
from pentogame.scene.boards import BOARDS
from pentogame.session.resolve_file import resolve_rounds

BLIND = Path(__file__).resolve().parents[1] / "tests" / "data" / "talk"


def answers_to(cases):
    """What `resolve` says to each case, which has a `language`, a `board`, a `seed` and `turns`."""
    by_language = defaultdict(list)
    for number, case in enumerate(cases):
        scene = BOARDS[case["board"]].deal(Random(case["seed"]))
        pieces = [
            {k: v for k, v in asdict(piece).items() if v is not None} for piece in scene.pieces
        ]
        line = {"id": number, "board": case["board"], "pieces": pieces, "turns": case["turns"]}
        by_language[case["language"]].append(json.dumps(line) + "\n")
    answers = {}
    for language, lines in by_language.items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "rounds.jsonl"
            path.write_text("".join(lines))
            given = read_round_file(path, print)
        settings = {"resolver": "default", "engine": "auto", "adapt": True, "model": None}
        for answer in resolve_rounds(given, language=language, **settings):
            answers[answer["id"]] = answer
    return [{**case, **answers[number]} for number, case in enumerate(cases)]


def replies(folder=BLIND):
    return answers_to(read_descriptions(folder / "replies.jsonl"))


def leads_to_target(reply):
    """The target leads, and after a yes it is also picked."""
    picks = reply["action"]["do"] == "pick"
    return reply["ranking"][0] == reply["target"] and (picks or reply["kind"] != "yes")


def picks_wrongly(reply):
    return reply["action"]["do"] == "pick" and reply["action"]["piece"] != reply["target"]


def remarks(folder=BLIND, *, after_question=False):
    """Each remark on a board of its own: at the start of a round, or in place of an answer."""
    before = [{"asked": "p1"}] if after_question else []
    boards = ["pentomino", "pentomino", "tangram"]
    return answers_to(
        [
            {
                **each,
                "board": boards[seed % 3],
                "seed": seed,
                "turns": [*before, {"text": each["text"]}],
            }
            for seed, each in enumerate(read_descriptions(folder / "remarks.jsonl"))
        ]
    )


def descriptions(folder=BLIND):
    cases = read_descriptions(folder / "descriptions.jsonl")
    return answers_to([{**each, "turns": [{"text": each["text"]}]} for each in cases])


def _report(name, cases, is_counted, errors):
    counted = [case for case in cases if is_counted(case)]
    print(f"{name:44} {len(counted):4} of {len(cases):4} {len(counted) / len(cases):7.1%}")
    for case in counted if errors else ():
        turns = " / ".join(next(iter(turn.values())) for turn in case["turns"])
        print(f"    {case['seed']} {case.get('target', '')} {case['ranking'][0]} {turns}")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.replies")
    parser.add_argument("folder", type=Path, nargs="?", default=BLIND)
    parser.add_argument("--errors", action="store_true", help="list them; not for the blind set")
    arguments = parser.parse_args()
    judged = replies(arguments.folder)
    _report("Replies that lead to the target", judged, leads_to_target, errors=False)
    _report("Replies that draw a wrong pick", judged, picks_wrongly, errors=False)
    for key in ("language", "kind"):
        for value in sorted({each[key] for each in judged}):
            group = [each for each in judged if each[key] == value]
            errors = arguments.errors and key == "kind"
            _report(f"  {value}: missed", group, lambda each: not leads_to_target(each), errors)
    for after_question in (False, True):
        judged = remarks(arguments.folder, after_question=after_question)
        when = "after a question" if after_question else "in a new round"
        for action in ("pick", "ask"):
            _report(
                f"Remarks {when} that draw: {action}",
                judged,
                lambda each, action=action: each["action"]["do"] == action,
                arguments.errors,
            )
    judged = descriptions(arguments.folder)
    _report(
        "Descriptions set aside",
        judged,
        lambda each: each["action"]["do"] == "wait",
        arguments.errors,
    )


if __name__ == "__main__":
    main()
