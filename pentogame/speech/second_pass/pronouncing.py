"""Guesses from its spelling how a word sounds, in the English phones that the aligner knows.

The guess can be rough: the aligner knows which words were said, and only has to place them.
"""

import re
from functools import cache

from anyascii import anyascii

_Rules = tuple[tuple[str, str], ...]
"""Patterns with their phones. At each place in a word, the first that matches is taken."""

_CONSONANT = "[bcdfgjklmnpqrstvwxz]"
_SILENT_E = "(?=[bcdfgklmnpstvz]e[sd]?$)"
_SHORT = f"(?={_CONSONANT}{{2}})"

# fmt: off
_LATIN: _Rules = (
    (r"(?P<twice>[b-df-hj-np-tv-z])(?=(?P=twice))", ""),
    ("t?sch|sh", "SH"), ("t?ch", "CH"), ("zh", "ZH"), ("kh", "HH"), ("ph", "F"), ("th", "T"),
    ("ng", "NG"), ("ck", "K"), ("qu", "K W"), ("c(?=[eiy])", "S"), ("a[iy]", "AY"), ("au", "AW"),
    ("e[iy]", "EY"), ("o[iy]", "OY"), ("ou", "UW"), ("y(?=[aeiou])", "Y"),
    ("a+", "AA"), ("e+", "EH"), ("[iy]+", "IY"), ("o+", "OW"), ("u+", "UW"),
    ("[cq]", "K"), ("h", "HH"), ("j", "Y"), ("x", "K S"),
    *((letter, letter.upper()) for letter in "bdfgklmnprstvwz"),
)
_ENGLISH: _Rules = (
    ("^[kg]n", "N"), ("^wr", "R"), ("wh", "W"), ("mb$", "M"), ("[ts]ion", "SH AH N"),
    ("ture", "CH ER"), ("igh", "AY"), ("(?<=.)gh", ""), ("th", "TH"), ("dge?|j", "JH"),
    ("ge$", "JH"), ("nk", "NG K"), (f"(?<={_CONSONANT})le(?=s?$)", "AH L"),
    ("(?<=..[td])ed$", "IH D"), ("(?<=..[sxzhcg])es$", "IH Z"), ("(?<=..[^aeiou])e(?=[sd]?$)", ""),
    ("ee|ea|ie|ey$", "IY"), ("oo|ew|ue|ui", "UW"), ("oa|ow$", "OW"), ("ou|ow", "AW"),
    ("a[iy]", "EY"), ("a[uw]", "AO"), ("[eiu]r+(?![aeiou])", "ER"), ("ar(?![aeiour])", "AA R"),
    ("or", "AO R"), (f"a{_SILENT_E}", "EY"), (f"e{_SILENT_E}", "IY"), (f"[iy]{_SILENT_E}", "AY"),
    (f"o{_SILENT_E}|o$", "OW"), (f"u{_SILENT_E}|u$", "UW"), ("[iy]$", "IY"), ("a$", "AH"),
    ("o[iy]", "OY"), ("a", "AE"), ("i", "IH"), ("y(?![aeiou])", "IH"), ("o", "AA"), ("u", "AH"),
    ("(?<=[bdglmnrvw])s$", "Z"), ("(?<=[aeiou])h(?![aeiou])", ""),
    *_LATIN,
)
_GERMAN: _Rules = (
    ("tsch", "CH"), ("sch", "SH"), ("chs", "K S"), ("(?<=[aou])ch", "HH"), ("ch|(?<=i)g$", "SH"),
    ("^s(?=[pt])", "SH"), ("ss|ß", "S"), ("s(?=[aeiouäöü])", "Z"), ("t?z", "T S"), ("qu", "K V"),
    ("nk", "NG K"), ("v", "F"), ("w", "V"), ("dt|d$", "T"), ("b$", "P"), ("g$", "K"),
    ("[ae][iy]", "AY"), ("[eä]u", "OY"), ("au", "AW"), ("ieh?", "IY"), ("er$", "AH"),
    ("(?<=...)e(?=[lmnst]?$)", "AH"), ("(?<=[aeiouäöü])r(?![aeiouäöür])", "AH"),
    ("(?<=[aeiouäöü])h", ""), ("ee|e(?=h)", "EY"), ("ä", "EH"), ("ö", "ER"),
    (f"[iü]{_SHORT}|i(?=ch|[mn]$)", "IH"), (f"o{_SHORT}|o(?=ch)", "AO"), (f"u{_SHORT}", "UH"),
    ("ü", "UW"),
    *_LATIN,
)
# fmt: on
_RULES = {"en": _ENGLISH, "de": _GERMAN}

_NUMBERS = {
    "en": "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty "
    "ninety",
    "de": "null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn "
    "fünfzehn sechzehn siebzehn achtzehn neunzehn zwanzig dreißig vierzig fünfzig sechzig siebzig "
    "achtzig neunzig",
}
_GERMAN_LETTER_NAMES = {
    **{letter: f"{letter}eh" for letter in "bdgptw"},
    **{letter: f"e{letter}{letter}" for letter in "flmnrs"},
    **{"c": "zeh", "h": "hah", "j": "jott", "k": "kah", "q": "kuh"},
    **{"v": "fau", "x": "iks", "y": "üpsilon", "z": "zett"},
}


def as_said(word: str, language: str) -> list[str]:
    """The words that are said for a written one, which may hold digits or be a letter."""
    said = []
    for part in re.findall(r"[0-9]{1,2}|\+|[^0-9+]+", word.rstrip("-")):
        if part.isascii() and part.isdigit():
            said += _number(int(part), language)
        elif language == "de":
            said.append(_GERMAN_LETTER_NAMES.get(part, part))
        else:
            said.append(part)
    return ["plus" if part == "+" else part for part in said]


def guess_phones(word: str, language: str) -> str:
    """A language with no rules of its own, in any script, is read much like Italian."""
    kept = "äöüß" if language == "de" else ""
    letters = "".join(letter if letter in kept else anyascii(letter).lower() for letter in word)
    pattern, phones = _compiled(language)
    found = (phones[match.lastgroup or ""] for match in pattern.finditer(letters))
    return " ".join(filter(None, found)) or "AH"


def _number(number: int, language: str) -> list[str]:
    names = _NUMBERS.get(language, _NUMBERS["en"]).split()
    if number < 20:
        return [names[number]]
    tens, ones = divmod(number, 10)
    if not ones:
        return [names[18 + tens]]
    if language == "de":
        return [names[ones], "und", names[18 + tens]]
    return [names[18 + tens], names[ones]]


@cache
def _compiled(language: str) -> tuple[re.Pattern[str], dict[str, str]]:
    rules = {f"rule{index}": rule for index, rule in enumerate(_RULES.get(language, _LATIN))}
    pattern = "|".join(f"(?P<{name}>{letters})" for name, (letters, _) in rules.items())
    return re.compile(pattern), {name: phones for name, (_, phones) in rules.items()}
