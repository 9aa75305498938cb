"""The rules for a study in which two people play with each other."""

from pentogame.errors import InputError
from pentogame.game.events import Pairing
from pentogame.study.design import Condition, Study
from pentogame.study.file.source import Fault
from pentogame.study.pairs import DESCRIBER_COLUMN, listed_describer
from pentogame.study.trial_list.rows import ListedTrial, TrialList

_PARTNER_KEYS = ("roles", *Pairing.model_fields)
_NO_SCRIPT = "a partner's responses cannot be scripted"


def check_partners(study: Study) -> None:
    if not study.has_partners:
        for index, condition in enumerate(study.conditions):
            for key in _PARTNER_KEYS:
                if key in condition.model_fields_set:
                    cause = 'it concerns two people, so it needs listener = "partner"'
                    raise Fault(("conditions", index, key), cause)
        return
    for index, condition in enumerate(study.conditions):
        if fault := _condition_fault(condition):
            raise Fault(("conditions", index, fault[0]), fault[1])
    for index, block in enumerate(study.blocks):
        if block.partner:
            raise Fault(("blocks", index, "partner"), "two people stay together for the session")
    for key in ("retry", "fixation", "preview", "show_text"):
        if getattr(study.trials, key):
            advice = ". For two partners, put it under [[conditions]]" if key == "retry" else ""
            raise Fault(("trials", key), f"it concerns rows that give the description{advice}")
    if study.trial_list:
        _check_rows(study.trial_list)


def _condition_fault(condition: Condition) -> tuple[str, str] | None:
    """Return the first key that is at fault, and why."""
    if condition.listener != "partner":
        return "listener", 'another condition has two people, so all need listener = "partner"'
    if condition.swap_roles:
        return "swap_roles", 'it lets the computer describe. Two people take roles = "by-trial"'
    for key in ("delay", "wrong_picks"):
        if getattr(condition, key):
            return key, _NO_SCRIPT
    for key in ("retry", "show_score"):
        if getattr(condition, key) and condition.feedback != "full":
            return key, 'it tells both of a wrong pick, so it needs feedback = "full"'
    return None


def _check_rows(listed: TrialList) -> None:
    for trial in listed.trials:
        if fault := _row_fault(trial):
            raise InputError(f"{listed.path}, row {trial.row}, column {fault[0]}: {fault[1]}")


def _row_fault(trial: ListedTrial) -> tuple[str, str] | None:
    if trial.stimulus:
        column = "description" if trial.stimulus.text else "sound"
        return column, "one of the two partners describes. Leave it empty"
    if trial.delay or trial.wrong_pick:
        return "delay" if trial.delay else "wrong_pick", f"{_NO_SCRIPT}. Leave it empty"
    try:
        listed_describer(trial)
    except ValueError as error:
        return DESCRIBER_COLUMN, str(error)
    return None
