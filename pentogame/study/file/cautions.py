"""What is allowed in a study file, but may not be what its author meant."""

import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from pentogame.errors import InputError
from pentogame.scene.figures import bitmaps_beside_an_svg_set
from pentogame.speech.engines import choose_engine
from pentogame.study.design import Study
from pentogame.study.file.rules import families_without_model
from pentogame.study.lists import block_count, list_count
from pentogame.study.pairs import DESCRIBER_COLUMN
from pentogame.study.schedule import schedule
from pentogame.study.texts import TEXT_LANGUAGES, default_texts, interface_texts
from pentogame.study.trial_list.reading import COLUMNS
from pentogame.study.trial_list.rows import TrialList
from pentogame.study.values import nearest

_DRAWING_KEYS = ("practice", "main", "repeats", "same_pieces", "targets")


def cautions(study: Study) -> Iterator[str]:
    yield from _text_cautions(study)
    if study.ignored_bitmaps:
        yield "a study of format 1 shows only its SVG figures. For the others too, set format = 2"
    elif _may_predate_bitmaps(study):
        yield (
            "the PNG, JPEG and WebP files among the figures are shown too. Set format = 2 if that "
            "is meant, or format = 1 to show only the SVG files"
        )
    if study.trial_list:
        yield from _list_cautions(study, study.trial_list)
    elif study.swaps_roles and not _shares_a_target(study):
        yield (
            "the computer never describes a piece that the participant has described in the same "
            f"block. That takes three targets that each come up twice or more. "
            f"{_sharing_advice(study)}"
        )
    if study.has_partners:
        yield from _partner_cautions(study)
    limit = study.trials.time_limit
    for condition in study.conditions:
        longest = condition.delay[1] if isinstance(condition.delay, tuple) else condition.delay
        if limit and longest >= limit:
            yield f"the delay of {condition.name!r} can use up the time limit of {limit:g} s"
    if not study.participant_speaks:
        return
    try:
        choose_engine("auto", study.language, study.speech_model)
    except InputError as error:
        if study.resolver_listens:
            yield f"the resolver cannot listen on this computer yet. {error}"
        else:
            yield f"speech will be recorded, but no words recognised. {error}"
    for family in families_without_model(study):
        yield f"no resolver model knows {family} pieces in this language: no suggestions for them"


def _may_predate_bitmaps(study: Study) -> bool:
    if "format" in study.model_fields_set or study.trial_list or not study.figures:
        return False
    return bitmaps_beside_an_svg_set(study.figures) > 0


def _partner_cautions(study: Study) -> Iterator[str]:
    alone = default_texts(study.language)
    keys = ("consent", "instructions", "debrief")
    if stale := [f"texts.{key}" for key in keys if getattr(study.texts, key) == alone[key].strip()]:
        yield f"written for one person and a wizard: {', '.join(stale)}. Remove or reword them"
    if any(prompt.when for prompt in study.prompts):
        yield "between two partners no prompt plays by itself, so `when` has no use"
    by_block = any(condition.roles == "by-block" for condition in study.conditions)
    if by_block and schedule(study, 1)[-1].block < 2:
        yield 'there is only one block, so roles = "by-block" never swaps'


def _list_cautions(study: Study, listed: TrialList) -> Iterator[str]:
    unused = [key for key in _DRAWING_KEYS if key in study.trials.model_fields_set]
    if unused:
        yield f"the trial list decides the trials, so [trials] has no use for {', '.join(unused)}"
    ours = (*COLUMNS, DESCRIBER_COLUMN) if study.has_partners else COLUMNS
    for heading in listed.trials[0].item:
        if (close := nearest(heading, ours)) and close != heading.strip().casefold():
            yield f"the column {heading!r} only goes to the export. Did you mean {close!r}?"
    by_letters: dict[str, str] = {}
    for name in dict.fromkeys(trial.block for trial in listed.trials):
        letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))
        twin = by_letters.setdefault(letters, name)
        if twin != name:
            yield f"{twin!r} and {name!r} run as two blocks. If they are one, spell them alike"
    plans = [schedule(study, number) for number in range(1, listed.list_count + 1)]
    for one, other in (pair for plan in plans for pair in pairwise(plan)):
        if one.target == other.target:
            yield f"rows {one.trial.row} and {other.trial.row} have one target twice running"
            break
    blocks = min(plan[-1].block for plan in plans)
    if study.design == "within" and not listed.conditions and blocks < len(study.conditions):
        yield (
            f"each block has one condition, so a participant may meet only {blocks} of the "
            f"{len(study.conditions)}. Give the trial list a column condition, or more blocks"
        )


def _sharing_advice(study: Study) -> str:
    """Suggest trial numbers near the present ones, with which both partners describe a piece."""
    repeats = max(study.trials.repeats or 2, 2)
    blocks = block_count(study)
    targets = max(study.trials.main // (blocks * repeats), 3)
    return f"Try main = {blocks * targets * repeats} and repeats = {repeats} under [trials]"


def _shares_a_target(study: Study) -> bool:
    """Return whether the computer ever describes a target after the participant, in one block."""
    for number in range(1, list_count(study) + 1):
        described = set()
        for planned in schedule(study, number):
            if planned.describer == "player":
                described.add((planned.block, planned.target))
            elif planned.block and (planned.block, planned.target) in described:
                return True
    return False


def _unused_texts(study: Study) -> set[str]:
    """Return the keys of the texts and labels that no participant of this study sees."""
    participant_picks = study.swaps_roles or study.gives_descriptions
    is_used = {
        ("swap_roles", "said_all"): study.swaps_roles,
        ("pick", "meant"): participant_picks,
        ("pick_how", "pick_again"): participant_picks or study.has_partners,
        ("listening",): study.gives_descriptions,
        ("missed",): study.gives_descriptions or study.has_partners,
        tuple(key for key in interface_texts("en") if key.startswith("pair_")): study.has_partners,
        ("between_blocks",): any(block.break_before for block in study.blocks),
        ("new_partner", "partner_title"): any(block.partner for block in study.blocks),
    }
    return {key for keys, used in is_used.items() if not used for key in keys}


def _text_cautions(study: Study) -> Iterator[str]:
    unused = _unused_texts(study)
    texts = study.texts.model_dump(exclude=unused)
    if texts["consent"].startswith(("DRAFT", "ENTWURF")):
        yield "texts.consent is still the draft. Replace it before real participants come."
    defaults = {other: default_texts(other, study.has_partners) for other in TEXT_LANGUAGES}
    if study.language in TEXT_LANGUAGES:
        # The example spells its texts out, so they stay behind when its language is changed.
        others = [defaults[other] for other in TEXT_LANGUAGES if other != study.language]
        labels = []
    else:
        others = list(defaults.values())
        labels = [
            f"labels.{key}" for key in interface_texts("en") if key not in (*study.labels, *unused)
        ]
    foreign = [f"texts.{key}" for key in texts if any(texts[key] == other[key] for other in others)]
    if foreign or labels:
        yield f"not yet in the language {study.language!r}: {', '.join(foreign + labels)}"
