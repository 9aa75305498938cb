"""Short logs of a study's sessions."""

from itertools import count

from pentogame.game import events as ev
from pentogame.records.log import write_log
from pentogame.study.participants.enrolment import enrol
from pentogame.study.schedule import schedule
from pentogame.words.tokens import Token

_STARTS = count()


def take_part(file, id, status="completed", *, replaces=None, words="the red one", flag=None):
    """One who does not complete stops in the third trial. With no words there is no recogniser."""
    person = enrol(file, id, replaces)
    info = ev.StudyInfo(
        name=file.study.name, sha256=file.sha256, list=person.list, replaces=person.replaces
    )
    started = f"2026-03-02T09:00:00.{next(_STARTS):06}+00:00"
    events = [
        ev.SessionStarted(kind="study", language="en", speaker=id, started=started, study=info),
        ev.InputChosen(source="mic", recogniser="vosk" if words else None),
        ev.Consented(research=status != "declined", share_audio=False),
    ]
    plan = schedule(file.study, person.list)[: {"completed": None, "declined": 0}.get(status, 3)]
    for n, planned in enumerate(plan, 1):
        events.append(
            ev.RoundStarted(
                round=n, scene=planned.scene, target=planned.target, trial=planned.trial
            )
        )
        events += [ev.TokenAdded(round=n, token=Token(word)) for word in words.split()]
        cut = status != "completed" and n == len(plan)
        events.append(ev.RoundEnded(round=n, outcome="interrupted" if cut else "found"))
    if flag:
        events.append(ev.Flagged(round=flag, reason="[b]cough[/b]"))
    if status != "unfinished":
        events.append(ev.SessionEnded(completed=status == "completed"))
    write_log(person.folder, events)
    return person
