"""What is allowed in a study file, but may not be what its author meant."""

from collections.abc import Iterator

from pentogame.errors import InputError
from pentogame.speech.engines import choose_engine
from pentogame.study.design import Study
from pentogame.study.rules import families_without_model
from pentogame.study.texts import TEXT_LANGUAGES, default_texts, interface_texts


def cautions(study: Study) -> Iterator[str]:
    yield from _about_texts(study)
    limit = study.trials.time_limit
    for condition in study.conditions:
        longest = condition.delay[1] if isinstance(condition.delay, tuple) else condition.delay
        if limit and longest >= limit:
            yield f"the delay of {condition.name!r} can use up the time limit of {limit:g} s"
    try:
        choose_engine("auto", study.language, study.speech_model)
    except InputError as error:
        if study.resolver_listens:
            yield f"the resolver cannot listen on this computer yet. {error}"
        else:
            yield f"speech will be recorded, but no words recognised. {error}"
    for family in families_without_model(study):
        yield f"no resolver model knows {family} pieces in this language: no suggestions for them"


def _about_texts(study: Study) -> Iterator[str]:
    texts = study.texts.model_dump()
    if texts["consent"].startswith(("DRAFT", "ENTWURF")):
        yield "texts.consent is still the draft. Replace it before real participants come."
    if study.language in TEXT_LANGUAGES:
        # The example spells its texts out, so they stay behind when its language is changed.
        others = [default_texts(other) for other in TEXT_LANGUAGES if other != study.language]
        labels = []
    else:
        others = [default_texts(other) for other in TEXT_LANGUAGES]
        labels = [f"labels.{key}" for key in interface_texts("en") if key not in study.labels]
    foreign = [f"texts.{key}" for key in texts if any(texts[key] == o[key] for o in others)]
    if foreign or labels:
        yield f"not yet in the language {study.language!r}: {', '.join(foreign + labels)}"
