"""Turning transcribers' markup into the words that a listener heard."""

import re

from pentogame.words.tokens import PRIVATE, VOICE, Token, split_words, spread_over

# The dots' lengths are not documented. These are the medians of the silences measured in TAKE,
# which marks pauses in the same way and also has word times.
DOT_SECONDS = {".": 0.13, "..": 0.51, "...": 1.35}
MAX_SILENT_SHARE = 0.7

# Tags are typed freely, so their brackets and quotation marks are sometimes missing.
_VARIANT = re.compile(r'<?\b[vm]="?([^"<>]*+)"?>?[^<]*+</[vm]?>')
_TAG = re.compile(r'<?\b[vmp]="?[^"<>]*+"?>?|<[^<>]*+>|<[a-z/]++(?=<)')
_SPLIT_WORD = re.compile(r"(?<=\w)-[\s.]++-(?=\w)")
_OTHER_MARKS = re.compile(r"\{F|\{H\b|[{}()+$]")
_BRACKETED = re.compile(r"(\[[^\[\]]*\]|<[^<>]*>)")
_NOISE = re.compile(
    r"\[\s*(breath|coughs?|inaudible|laughs?|laughter|noise|pause|sigh|sil|silence|sneeze|unclear"
    r"|unintelligible|atmen|geräusch|huste[nt]|lachen|lacht|räuspern|unverständlich)\s*\]",
    re.IGNORECASE,
)
_DOTS = re.compile(r"(\.{1,3})\.*")


def spoken_words(text: str) -> list[str]:
    """Split like `split_words`, but keep a broken-off word's hyphen for the resolvers to see."""
    words = []
    for chunk in text.split():
        parts = split_words(chunk)
        if parts and chunk.endswith("-"):
            parts[-1] += "-"
        words += parts
    return words


def typed_tokens(text: str) -> list[str]:
    """Read a typed transcript as words and marks.

    Words in square brackets become one `PRIVATE` mark. `<voice>` stays. Other tags are dropped, as
    are the usual names of noises, such as `[cough]`.
    """
    tokens = []
    for index, part in enumerate(_BRACKETED.split(text)):
        if index % 2 == 0:
            tokens += spoken_words(part)
        elif part.startswith("[") and not _NOISE.fullmatch(part):
            tokens.append(PRIVATE)
        elif part.lower() == VOICE:
            tokens.append(VOICE)
    return tokens


def has_stray_bracket(text: str) -> bool:
    """Whether a square bracket lacks its partner, so that a private word might stay."""
    return any(bracket in "".join(_BRACKETED.split(text)[::2]) for bracket in "[]")


def without_markup(text: str) -> str:
    """Return only the words and pause dots of a PentoRef transcript.

    A variant or mispronounced word takes its standard spelling, as a recogniser would write it.
    A broken-off word stays broken: what it was to become is the transcriber's hindsight.
    """
    text = _TAG.sub(" ", _VARIANT.sub(r" \1 ", text)).replace(":", "")
    return _SPLIT_WORD.sub("", _OTHER_MARKS.sub(" ", text))


def estimate_times(text: str, start: float, end: float) -> list[Token]:
    """Spread a PentoRef utterance's words over its time, with gaps at its pause dots."""
    parts = _DOTS.split(without_markup(text))
    stretches = [spoken_words(part) for part in parts[::2]]
    gaps = [DOT_SECONDS[dots] for dots in parts[1::2]]
    shrink = min(1.0, MAX_SILENT_SHARE * (end - start) / sum(gaps)) if gaps else 1.0
    letters = [sum(len(word) + 1 for word in words) for words in stretches]
    seconds_per_letter = (end - start - shrink * sum(gaps)) / max(sum(letters), 1)
    tokens = []
    for words, length, gap in zip(stretches, letters, [*gaps, 0.0], strict=True):
        tokens += spread_over(words, start, start + seconds_per_letter * length)
        start += seconds_per_letter * length + shrink * gap
    return tokens
