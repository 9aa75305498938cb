import re
import subprocess
import sys

import pytest

import pentogame
from tests.support.paths import ROOT
from tests.support.talk import corpus, logged, rounds_of

PAGE = (ROOT / "docs" / "reference" / "python.md").read_text(encoding="utf-8")
FOLLOWING, PLUGGING_IN, _ = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
EXAMPLES = rounds_of("ann") + rounds_of("bo")


def test_the_page_follows_a_description(capsys):
    names = {}
    exec(FOLLOWING, names)
    assert float(re.findall(r"'cross': (.*?),", capsys.readouterr().out)[-1]) > 0.8
    assert names["resolver"].belief["blue t"] < 0.2 < names["resolver"].belief["red t"]


def test_the_page_plugs_a_resolver_into_the_evaluation(tmp_path, monkeypatch):
    monkeypatch.chdir(corpus(tmp_path / "sessions").parent)
    names = {}
    exec(PLUGGING_IN, names)
    assert names["mine"].rounds == names["theirs"].rounds == 42
    assert min(names["mine"].accuracy, names["theirs"].accuracy) > 0.3


def test_every_public_name_exists_and_is_documented():
    for name in pentogame.__all__:
        assert getattr(pentogame, name).__name__ == name
        assert f"| `{name}" in PAGE
    assert not hasattr(pentogame, "Settings")


def test_a_text_is_not_taken_for_its_letters():
    with pytest.raises(TypeError, match="split the text"):
        pentogame.Example(EXAMPLES[0].scene, "the red cross", EXAMPLES[0].target)


def test_importing_the_package_and_the_command_loads_nothing_heavy():
    code = "import sys, pentogame.cli.main; print({'joblib', 'scipy', 'numpy'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_resolver_that_cannot_forget_is_refused():
    class Hoarder(pentogame.Resolver):
        start = step = scores = None

        def learn(self, example):
            pass

    with pytest.raises(TypeError, match="no `forget`"):
        pentogame.cross_validate(EXAMPLES, lambda training: Hoarder())


def test_a_built_in_resolver_does_not_guess_the_language():
    with pytest.raises(pentogame.InputError, match="language"):
        pentogame.cross_validate(EXAMPLES, "default")


def test_speakers_on_both_sides_get_a_warning():
    with pytest.warns(UserWarning, match="share speakers"):
        found = pentogame.cross_validate(EXAMPLES, "bayes", language="en", test=EXAMPLES[:3])
    assert found.rounds == 3


def test_two_languages_are_not_read_as_one(tmp_path):
    logged(corpus(tmp_path) / "german", rounds_of("di"), language="de")
    with pytest.raises(pentogame.InputError, match="de and en"):
        pentogame.read_examples(tmp_path)
