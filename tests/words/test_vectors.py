import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pentogame.locations import ASSETS
from pentogame.words.tokens import split_words
from pentogame.words.vectors import FORMAT, WordVectors, vectors_for


def arrays(language):
    with np.load(ASSETS / "vectors" / f"{language}.npz") as stored:
        return dict(stored)


def test_a_table_is_loaded_once():
    assert vectors_for("en") is vectors_for("en")


@pytest.mark.parametrize("language", ["fr", "", "../vectors/en", "README"])
def test_a_language_without_a_table_has_none(language):
    assert vectors_for(language) is None


def test_another_format_is_refused():
    with pytest.raises(ValueError, match="format"):
        WordVectors(arrays("en") | {"format": np.array(FORMAT + 1)}, "en")


def test_rows_have_unit_length_and_unknown_words_are_zero():
    rows = vectors_for("en").of(["cane", "xqzzy", "", "<sil>", "nun"])
    assert rows.dtype == np.float32
    assert np.linalg.norm(rows, axis=1) == pytest.approx([1, 0, 0, 0, 1], abs=1e-6)
    assert vectors_for("en").of([]).shape == (0, rows.shape[1])


@pytest.mark.parametrize("language", ["en", "de"])
def test_stored_words_are_found_as_split_words_gives_them(language):
    stored = arrays(language)
    lines = stored["words"].tobytes().splitlines()
    assert lines == sorted(set(lines))
    assert len(lines) == len(stored["rows"]) > 50_000
    words = [line.decode() for line in [*lines[::50], lines[-1]]]
    assert split_words(" ".join(words)) == words
    assert np.linalg.norm(vectors_for(language).of(words), axis=1) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(
    ("language", "real", "misspelt"),
    [
        ("en", "crutches kneeling geese colour color the isn't", "teh recieve yelow purpel sqaure"),
        ("de", "treppen grünen weiß kniet pömpel der", "grühn dreiek nähmlich kruez rehcts"),
    ],
)
def test_real_words_are_told_from_misspellings(language, real, misspelt):
    vectors = vectors_for(language)
    assert [word for word in real.split() if word not in vectors] == []
    assert [word for word in misspelt.split() if vectors.base_form(word)] == []


@pytest.mark.parametrize(
    ("language", "word", "like", "unlike"),
    [
        ("en", "crutch", "cane", "crust clutch stairs rabbit"),
        ("en", "abbess", "nun", "abyss abscess dancer bridge"),
        ("en", "hares", "rabbit", "hair shares priest"),
        ("de", "gehstock", "krücke", "stockwerk treppe hase"),
        ("de", "karnickel", "hase", "nickel karneval priester"),
        ("de", "stiege", "treppe", "ziege kreuz mönch"),
    ],
)
def test_meaning_counts_for_more_than_spelling(language, word, like, unlike):
    asked, *others = vectors_for(language).of([word, like, *unlike.split()])
    assert np.argmax(np.array(others) @ asked) == 0


@pytest.mark.parametrize(
    ("language", "word", "base"),
    [
        ("de", "treppe", "treppe"),
        ("de", "giraffentreppe", "treppe"),
        ("de", "zwergenspazierstock", "spazierstock"),
        ("de", "hüpfkaktus", "kaktus"),
        ("de", "kaktusförmigen", "kaktus"),
        ("de", "kaktusartiges", "kaktus"),
        ("de", "xqztreppe", None),
        ("en", "cactuslike", "cactus"),
        ("en", "rabbit's", "rabbit"),
        ("en", "carpetrabbit", None),
    ],
)
def test_base_form(language, word, base):
    assert vectors_for(language).base_form(word) == base


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(["en", "de"]), st.text(), st.sampled_from(["", "haus", "s", "förmig"]))
def test_any_text_has_a_known_base_form_or_none(language, start, end):
    vectors = vectors_for(language)
    word = start + end
    base = vectors.base_form(word)
    assert base is None or base in vectors
    assert vectors.of([word]).any() == (word in vectors) == (base == word)


def test_the_tables_stay_small():
    assert sum(path.stat().st_size for path in (ASSETS / "vectors").glob("*.npz")) <= 12_000_000
