"""python -m benchmarks.untidy [DESCRIPTIONS.jsonl] [--models DIR] [--errors]

Untidy, model-written descriptions that colour and letter alone cannot solve, typed into `resolve`.
Their writers saw only screenshots. The default set is blind: if you study its errors, replace it.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from random import Random

from pentogame.records.round_file import read_round_file
from pentogame.scene.boards import BOARDS
from pentogame.session.resolve_file import resolve_rounds

BLIND = Path(__file__).resolve().parents[1] / "tests" / "data" / "untidy-descriptions.jsonl"
SURE = 0.8


def read_descriptions(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def rounds_for(number, description):
    """Its earlier rounds, and then its own. Each description is by a new speaker."""
    scene = BOARDS[description["board"]].deal(Random(description["seed"]))
    pieces = [
        {key: value for key, value in asdict(piece).items() if value is not None}
        for piece in scene.pieces
    ]
    common = {"speaker": str(number), "board": description["board"], "pieces": pieces}
    earlier = [{"id": "earlier", **common, **each} for each in description.get("earlier", [])]
    return [*earlier, {"id": number, **common, "text": description["text"]}]


def answers_to(descriptions, models=None):
    """Each description's probabilities, in order."""
    groups = defaultdict(list)
    for number, description in enumerate(descriptions):
        family = BOARDS[description["board"]].family
        groups[description["language"], family] += rounds_for(number, description)
    answers = {}
    for (language, family), rounds in groups.items():
        model = models / f"{language}-{family}" if models else None
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "rounds.jsonl"
            path.write_text("".join(json.dumps(each) + "\n" for each in rounds))
            given = read_round_file(path, print)
        settings = {"resolver": "default", "engine": "auto", "adapt": True}
        for answer in resolve_rounds(given, model=model, language=language, **settings):
            answers[answer["id"]] = answer["probabilities"]
    return [answers[number] for number in range(len(descriptions))]


def judge(descriptions, models=None):
    """Each description, with the piece that leads and its share of the belief."""
    return [
        {**description, "leader": max(belief, key=belief.get), "share": max(belief.values())}
        for description, belief in zip(descriptions, answers_to(descriptions, models), strict=True)
    ]


def accuracy(judged):
    return sum(each["leader"] == each["target"] for each in judged) / len(judged)


def sure_but_wrong(judged):
    wrong = [each for each in judged if each["leader"] != each["target"]]
    return sum(each["share"] >= SURE for each in wrong) / len(judged)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.untidy")
    parser.add_argument("descriptions", type=Path, nargs="?", default=BLIND)
    parser.add_argument("--models", type=Path, help="in place of assets/models")
    parser.add_argument("--errors", action="store_true", help="list them; not for the blind set")
    arguments = parser.parse_args()
    judged = judge(read_descriptions(arguments.descriptions), arguments.models)
    groups = {"all": judged}
    for key in ("language", "board", "kind"):
        for value in sorted({each[key] for each in judged}):
            groups[value] = [each for each in judged if each[key] == value]
    print(f"{'':16} {'Count':>5} {'Right':>6} {'Wrong at 80 %':>14}")
    for name, group in groups.items():
        print(f"{name:16} {len(group):5} {accuracy(group):6.1%} {sure_but_wrong(group):14.1%}")
    if arguments.errors:
        for each in sorted(judged, key=lambda each: each["kind"]):
            if each["leader"] != each["target"]:
                print("{kind} {seed} {target} {leader} {share:.2f} {text}".format(**each))


if __name__ == "__main__":
    main()
