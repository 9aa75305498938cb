import hashlib
import re
import shutil
from pathlib import Path

import pytest
from PIL import Image

from pentogame.errors import InputError
from pentogame.locations import ASSETS
from pentogame.study.design import Condition, Prompt, Question, Study, Texts, TrialSettings
from pentogame.study.file.reading import read_study
from pentogame.study.schedule import schedule
from pentogame.study.texts import default_texts, interface_texts, labels
from tests.support.command import pentogame
from tests.support.paths import SAMPLES
from tests.support.studies import write_study

SAMPLE = SAMPLES / "study-1.toml"
TEXT = SAMPLE.read_text(encoding="utf-8")


def saved(folder, content):
    path = folder / "study.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def complaint(path):
    with pytest.raises(InputError) as caught:
        read_study(path)
    assert str(caught.value).startswith(str(path))
    return str(caught.value)


def test_the_sample_of_format_1_keeps_its_meaning_and_its_schedule():
    file = read_study(SAMPLE)
    assert file.sha256 == hashlib.sha256(SAMPLE.read_bytes()).hexdigest()
    assert file.data == SAMPLE.parent / "data" / "main"
    assert file.study.texts.instructions.endswith("Teil.\n\nLos geht’s.")
    assert file.study.texts.debrief == default_texts("de")["debrief"]
    # A change here would give a running study's later participants other trials.
    plan = [
        (p.target, p.trial.delay, p.trial.decoy, p.scene.pieces) for p in schedule(file.study, 1)
    ]
    assert hashlib.sha256(repr(plan).encode()).hexdigest()[:12] == "19e18735feb5"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.replace('"resolver"', '"Resolver "').replace('"pentomino"', '"PENTOMINO"'),
        TEXT.replace('"F1"', '"f1"').replace('"de"', '"de-DE"').replace('"ask"', '"Ask"'),
        TEXT.replace("0.25", '"0.25"').replace("16", '"16"'),
        TEXT.replace('"data/main"', r"'data\main'"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, text):
    assert read_study(saved(tmp_path, text)).study == read_study(saved(tmp_path, TEXT)).study


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("seed = 7", "sead = 7", "line 4: sead: there is no such key. Did you mean seed?"),
        ("seed = 7", "", "seed: it is missing"),
        ("adapt = false", "adopt = false", "line 26: conditions[2].adopt: there is no such key"),
        ("repeats = 2", "headphones = true", "line 14: trials.headphones: this key belongs at the"),
        ("headphones = true", "time_limit = 9", "belongs below the heading [trials]"),
        ("[[prompts]]", "[prompts]", "line 29: prompts: write it as a heading [[prompts]]"),
        ("format = 1", "format = 3\nnovel = 1", "format version 3"),
        ('"resolver"', '"resolvr"', "line 24: conditions[2].listener: there is no 'resolvr'; did"),
        ('"tangram-classic"', '"Pentomino"', "boards[2]: 'pentomino' is given twice"),
        ('"tangram-classic"', '"figures"', "boards: this board needs a folder"),
        ('"de"', '"German"', "line 3: language: 'German' is not a language code"),
        ('"de"', '"sv"', "line 24: conditions[2].listener: the resolver has no model for pent"),
        ("main = 16", "main = 18", "line 13: trials.main: 18 cannot be shared equally among 4"),
        ("main = 16", "main = true", "trials.main: it must be a number"),
        ("main = 16", "main = 99999", "trials.main: it must be at most 2000"),
        ("main = 16", "main = 104", "13 targets, and the board tangram-classic has 12 pieces"),
        ("repeats = 2", "repeats = 3", "trials.repeats: a block has 4 trials"),
        ("repeats = 2", "repeats = 4", "4 times running"),
        ("45.5", "nan", "trials.time_limit: it must be"),
        ("45.5", "45,5", "Write decimals with a point"),
        ("45.5", "45 s", "Write the number alone"),
        ("wrong_picks = 2", "wrong_picks = 9", "the condition has only 8 trials"),
        ("wrong_picks = 2", "highlight = true", "line 20: conditions[1].highlight: it shows"),
        ("[0.5, 1.5]", "[1.5, 0.5]", "conditions[1].delay: the shorter delay comes first"),
        ("0.25", "250", "it is in seconds"),
        ('"machine"', '"Wizard"', "line 23: conditions[2].name: 'Wizard' is given twice"),
        ('"F1"', '"w"', "prompts[1].key: it must be one of F1 to F12"),
        ('when = "ask"', '[[prompts]]\nkey = "f1"\ntext = "x"', "prompts[2].key: 'F1' is given"),
        ('when = "ask"', 'sound = "none.wav"', "line 32: prompts[1].sound:"),
        ('when = "ask"', 'sound = "study.toml"', "cannot read it as sound"),
        ('["Ja", "Nein"]', '["Ja, Nein"]', "questionnaire[1].choices: give at least two"),
        ('"Größe"', "“Größe”", "curly quotes"),
        ('"Größe"', '"Größe”', "curly quotes"),
        ('"Größe"', "Größe", "Put text in double quotes"),
        ("adapt = false", "adapt = False", "Write true or false"),
        ("seed = 7", "seed = 7\nseed = 8", "It is given twice"),
        ('"data/main"', r'"C:\Users\lab"', "a backslash is an escape"),
        ('"data/main"', r'"data\new"', "line 7: out: the path holds a control character"),
        ('"data/main"', '"study.toml/x"', "is a file, not a folder"),
        ('resolver = "default"', 'model = "nowhere"', "line 8: model:"),
        ('resolver = "default"', 'speech_model = "nowhere"', "line 8: speech_model:"),
        ('resolver = "default"', 'figures = "art"', "figures: no board shows them"),
        ('geht’s."""', 'geht’s."""\nconsent = " "', "line 44: texts.consent: it is empty"),
        ('geht’s."""', 'geht’s."""\n[labels]\nzzz = "x"', "line 45: labels.zzz: there is no such"),
        ('geht’s."""', "geht’s.", "left open"),
    ],
)
def test_a_slip_is_named_with_its_place_and_cause(tmp_path, right, wrong, message):
    assert right in TEXT
    assert message in complaint(saved(tmp_path, TEXT.replace(right, wrong)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TEXT.encode("cp1252"), "line 2: it is not UTF-8"),
        (TEXT.encode("utf-16"), "it is not UTF-8"),
        (r"{\rtf1\ansi format = 1}", "rich text"),
        ("#" * 500_001, "at most 500,000 bytes"),
        ("a = " + "[" * 5000, "nested"),
        ("a." * 100_000 + "a = 1", "nested"),
        ("", "name: it is missing"),
    ],
    ids=range(7),
)
def test_what_is_no_study_file_is_refused(tmp_path, content, message):
    assert message in complaint(saved(tmp_path, content))


def test_paths_start_at_the_file_wherever_the_command_runs(tmp_path, monkeypatch):
    prompt = {"key": "F1", "text": "Okay", "sound": "okay.wav"}
    write_study(tmp_path / "lab", prompts=[prompt])
    shutil.copy(ASSETS / "prompts" / "okay.wav", tmp_path / "lab")
    monkeypatch.chdir(tmp_path)
    file = read_study(Path("lab/study.toml"))
    assert file.study.prompts[0].sound == tmp_path / "lab" / "okay.wav"
    assert file.data == tmp_path / "lab" / "sessions"


def test_a_model_must_suit_the_language_and_the_resolvers_pieces(tmp_path):
    keys = {"conditions": [{"name": "a", "listener": "resolver"}]}
    keys["model"] = ASSETS / "models" / "en-tangram"
    assert read_study(write_study(tmp_path, boards=["tangram"], **keys)).study.model.is_dir()
    assert "no model for pentomino pieces" in complaint(write_study(tmp_path, **keys))
    assert "is for 'en', not 'de'" in complaint(write_study(tmp_path, language="de", **keys))


def test_a_third_language_can_replace_every_text(tmp_path):
    texts = dict.fromkeys(Texts.model_fields, "Hej")
    own = {name: f"sv {label}" for name, label in interface_texts("sv").items()}
    study = read_study(write_study(tmp_path, language="sv", texts=texts, labels=own)).study
    assert (study.texts.model_dump(), labels(study)) == (texts, own)


@pytest.mark.parametrize("label", ["Runda {okänd}", "Runda {"])
def test_a_label_with_braces_that_the_window_cannot_fill_is_refused(tmp_path, label):
    name = next(iter(interface_texts("en")))
    assert "only the braces of" in complaint(write_study(tmp_path, labels={name: label}))


@pytest.mark.parametrize("language", ["en", "de"])
def test_only_the_debrief_tells_of_the_wizard(language):
    shown = {**interface_texts(language), **default_texts(language)}
    telling = re.compile(r"wizard|\bperson\b|\bhuman\b|\bmensch\b|console|konsole", re.IGNORECASE)
    assert [name for name, text in shown.items() if telling.search(text)] == ["debrief"]
    assert interface_texts(language).keys() == interface_texts("en").keys()


def test_the_reference_names_every_key():
    page = (ASSETS.parent / "docs" / "reference" / "study.md").read_text(encoding="utf-8")
    keys = {
        k
        for kind in (Study, TrialSettings, Condition, Texts, Prompt, Question)
        for k in kind.model_fields
    }
    assert {key for key in keys if not re.search(rf"`\[*{key}\]*`", page)} == set()


def test_a_bitmap_beside_the_figures_changes_no_study_of_format_1(tmp_path):
    folder = shutil.copytree(SAMPLES / "figures-1", tmp_path / "own")

    def preview(version):
        path = write_study(tmp_path, format=version, figures="own", boards=None)
        return pentogame("study", "preview", path, "--json")

    before = preview(1).out
    Image.new("RGB", (8, 8), "red").save(folder / "overview.png")
    assert preview(1).out == before and "only its SVG" in preview(1).err
    assert "overview" in preview(2).out and "SVG" not in preview(2).err
    assert "format = 1 to show only" in preview(None).err
