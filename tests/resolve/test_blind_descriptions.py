"""Descriptions that a model wrote from screenshots, without sight of the training text.

Do not study their errors. If you have, replace them with new ones.
"""

import json
from random import Random

from benchmarks import untidy
from pentogame.scene.boards import BOARDS
from tests.support.paths import ROOT
from tests.support.scenes import best_after, shipped

DESCRIPTIONS = ROOT / "tests" / "data" / "pentomino-descriptions.jsonl"


def test_nine_in_ten_find_their_piece():
    rounds = [json.loads(line) for line in DESCRIPTIONS.read_text(encoding="utf-8").splitlines()]
    resolver = shipped().resolver(adapt=False)
    right = sum(
        best_after(resolver, r["text"], BOARDS["pentomino"].deal(Random(r["seed"]))) == r["target"]
        for r in rounds
    )
    print(f"{right} of {len(rounds)} right")
    assert len(rounds) >= 200 and right / len(rounds) >= 0.9


def test_most_untidy_ones_find_their_piece_and_few_mislead():
    judged = untidy.judge(untidy.read_descriptions(untidy.BLIND))
    assert len(judged) >= 300
    assert untidy.accuracy(judged) >= 0.8
    assert untidy.sure_but_wrong(judged) <= 0.04
