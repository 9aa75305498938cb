"""Takes the words that are marked as private out of a session, wherever they have spread."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import regex

from pentogame.game import events as ev
from pentogame.game.state import state_after
from pentogame.records.corrections.layers import (
    Layer,
    LayerToken,
    Span,
    layer_tokens,
    layers_of,
    read_layer,
    with_tokens,
)
from pentogame.records.log import Log
from pentogame.words.tokens import MARKS, PAUSE, PRIVATE, Token, split_words

MEASURED_MARGIN = 0.1
"""Seconds that are silenced on both sides of a word, as even a measured edge can be out."""
ESTIMATED_MARGIN = 0.3

_SAME_UTTERANCE_SECONDS = 0.05
_LONGEST_SENTENCE_SECONDS = 60
_PROMPT_EDGES = (ev.PromptStarted, ev.PromptEnded, ev.Restarted)
_FREE_TEXTS = ("text", "heard", "answer", "reason", "message")
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:['’]\p{L}+)?")


@dataclass(frozen=True)
class Cleaned:
    log: Log
    rounds: frozenset[int] = frozenset()
    """The rounds with a mark, which have the layer's words."""
    spans: Sequence[Span] = ()
    """What to silence in every recording, since one microphone can pick up the other person."""
    unmarked: dict[str, list[int]] = field(default_factory=dict)
    """Each word that a mark replaced but that still stands elsewhere, with those rounds."""


def marked_rounds(layer: Layer) -> dict[int, tuple[LayerToken, ...]]:
    return {
        number: heard
        for number, heard in layer.rounds.items()
        if any(each.token.text == PRIVATE for each in heard)
    }


def without_private(raw: Log, shown: Log, layer: Layer) -> Cleaned:
    """Clean `shown`, which is `raw` with or without its newest layer.

    The live recogniser may have misplaced or misheard a private word, so nothing that it made of a
    marked round is kept.
    """
    marked = marked_rounds(layer)
    if not marked:
        return Cleaned(shown)
    spans = [span for heard in marked.values() for span in _private_spans(heard)]
    rounds = {
        played.number: _without_crosstalk(marked.get(played.number, layer_tokens(played)), spans)
        for played in shown.state.rounds
    }
    hidden = _hidden_words(raw, marked)
    standing = _rounds_by_word(rounds)
    secrets = hidden - standing.keys()
    for number, heard in rounds.items():
        rounds[number] = tuple(_masked_token(each, secrets) for each in heard)
    log = with_tokens(shown, rounds)
    events = []
    for event in log.events:
        is_marked = getattr(event, "round", None) in marked
        events.append(_masked_event(event, hidden if is_marked else secrets, is_marked))
    spans += _spoken_secrets(log.events, events)
    unmarked = {word: standing[word] for word in sorted(hidden & standing.keys())}
    cleaned = Log(log.folder, log.header, events, state_after(events))
    return Cleaned(cleaned, frozenset(marked), spans, unmarked)


def _private_spans(heard: Sequence[LayerToken]) -> Iterator[Span]:
    """Yield times that hold the sound of the private words.

    A word with estimated times can lie anywhere in its utterance.
    """
    for run in _runs(heard):
        if any(each.token.text == PRIVATE for each in run):
            margin = ESTIMATED_MARGIN if run[0].token.estimated else MEASURED_MARGIN
            start = min(each.token.start or 0.0 for each in run)
            end = max(each.token.end or 0.0 for each in run)
            yield Span(start=start - margin, end=end + margin, by=run[0].by)


def _spoken_secrets(events: Sequence[ev.Event], masked: Sequence[ev.Event]) -> Iterator[Span]:
    """Yield when the game's own voice said a private word, which a microphone hears too."""
    start = None
    for event, cleaned in zip(events, masked, strict=True):
        if start is not None and isinstance(event, _PROMPT_EDGES):
            yield Span(start=start, end=event.t + ESTIMATED_MARGIN)
            start = None
        if isinstance(event, ev.PromptStarted) and event.voice and event != cleaned:
            start = event.t
    if start is not None:
        yield Span(start=start, end=events[-1].t + _LONGEST_SENTENCE_SECONDS)


def _runs(heard: Sequence[LayerToken]) -> list[list[LayerToken]]:
    """Group a person's adjoining words with estimated times. A measured word stands alone."""
    runs: list[list[LayerToken]] = []
    latest: dict[str, list[LayerToken]] = {}
    for each in heard:
        token = each.token
        if token.text == PAUSE or token.start is None or token.end is None:
            continue
        run = latest.get(each.by, [])
        before = run[-1].token if run else Token("")
        adjoins = token.start - (before.end or 0.0) <= _SAME_UTTERANCE_SECONDS
        if not (before.estimated and token.estimated and adjoins):
            run = latest[each.by] = []
            runs.append(run)
        run.append(each)
    return runs


def _overlap(first: Token, second: Token) -> bool:
    if first.start is None or first.end is None or second.start is None or second.end is None:
        return False
    return first.start < second.end and second.start < first.end


def _without_crosstalk(
    heard: Sequence[LayerToken], spans: Sequence[Span]
) -> tuple[LayerToken, ...]:
    """Mark also what the other person's microphone may have made of a private word."""
    doubtful = []
    for run in _runs(heard):
        others = [Token(PRIVATE, span.start, span.end) for span in spans if span.by != run[0].by]
        coincides = any(_overlap(each.token, mark) for each in run for mark in others)
        if coincides and run[0].by != "computer":
            doubtful += run
    return tuple(_as_private(each) if each in doubtful else each for each in heard)


def _as_private(heard: LayerToken) -> LayerToken:
    return heard.model_copy(update={"token": replace(heard.token, text=PRIVATE)})


def _hidden_words(raw: Log, marked: dict[int, tuple[LayerToken, ...]]) -> set[str]:
    """Return what the marks may stand for, by the log and by every earlier layer."""
    versions = [(number, [token]) for number, token in _logged_tokens(raw)]
    versions += [(p.number, [step.token for step in p.steps]) for p in raw.state.rounds]
    for name in layers_of(raw.folder)[:-1]:
        earlier = read_layer(raw, name).rounds.items()
        versions += [(number, [each.token for each in heard]) for number, heard in earlier]
    hidden = set[str]()
    for number, tokens in versions:
        if number not in marked:
            continue
        now = [each.token for each in marked[number]]
        gone = Counter(token.text for token in tokens) - Counter(token.text for token in now)
        for token in tokens:
            if token.text in gone and token.text not in (PAUSE, *MARKS) and _may_hide(now, token):
                hidden.update(_parts(token.text))
    return hidden


def _may_hide(now: Sequence[Token], earlier: Token) -> bool:
    """Whether a mark among a round's tokens may stand for an earlier word that is now missing."""
    if earlier.start is None or earlier.end is None:
        return True
    if earlier.estimated:
        is_replaced = replace(earlier, text=PRIVATE) in now
        return is_replaced or all(token.text != earlier.text for token in now)
    return any(_overlap(earlier, token) for token in now if token.text == PRIVATE)


def _logged_tokens(log: Log) -> Iterator[tuple[int, Token]]:
    """Yield every token with its round, also those that were taken back."""
    for event in log.events:
        if isinstance(event, ev.TokenAdded):
            yield event.round, event.token
        elif isinstance(event, ev.TokensCommitted):
            yield from ((event.round, token) for token in event.tokens)


def _parts(word: str) -> list[str]:
    """The word as `_masked` compares it: "Anna's" hides "anna"."""
    return [each.removesuffix("'s") for each in split_words(word)]


def _rounds_by_word(rounds: dict[int, tuple[LayerToken, ...]]) -> dict[str, list[int]]:
    found = defaultdict[str, list[int]](list)
    for number, heard in rounds.items():
        texts = {each.token.text for each in heard if each.by != "computer"} - {PAUSE, *MARKS}
        for word in {part for text in texts for part in _parts(text)}:
            found[word].append(number)
    return dict(found)


def _masked(text: str, secrets: set[str]) -> str:
    return str(_WORD.sub(lambda word: PRIVATE if secrets & {*_parts(word[0])} else word[0], text))


def _masked_token(heard: LayerToken, secrets: set[str]) -> LayerToken:
    """The computer describes with the words that it has learnt from the player."""
    text = heard.token.text
    is_secret = text not in (PAUSE, *MARKS) and secrets.intersection(_parts(text))
    return _as_private(heard) if is_secret else heard


def _masked_event(event: ev.Event, secrets: set[str], in_marked_round: bool) -> ev.Event:
    changes: dict[str, object] = {}
    if isinstance(event, ev.Answered):
        # Outside a conversation an answer is in no transcript, so its words cannot be compared.
        heard = None if in_marked_round else event.heard
        changes["heard"] = heard and _masked(heard, secrets)
    elif isinstance(event, ev.Understood):
        changes["words"] = tuple(_masked(word, secrets) for word in event.words)
    elif isinstance(event, ev.ChatTrial):
        messages = (m.model_copy(update={"text": _masked(m.text, secrets)}) for m in event.messages)
        changes["messages"] = tuple(messages)
    elif not isinstance(event, ev.TokenRevoked):
        texts = {name: getattr(event, name, None) for name in _FREE_TEXTS}
        changes = {name: _masked(text, secrets) for name, text in texts.items() if text}
    return event.model_copy(update=changes) if changes else event
