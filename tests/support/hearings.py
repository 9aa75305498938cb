"""Feeds a listener, and reads its reports."""

from pentogame.speech.segmenter import Segmenter
from pentogame.words.hearing import Speech


def hear(clip, recogniser, block=512, start=0.0, hurry=False):
    listener, reports = Segmenter(recogniser, start), []
    for offset in range(0, len(clip), block):
        reports += listener.feed(clip[offset : offset + block], hurry)
    return reports + listener.finish()


def finals(reports):
    return [report for report in reports if isinstance(report, Speech) and report.final]


def final_words(reports):
    return [word.text for report in finals(reports) for word in report.words]


def assert_well_formed(reports):
    """Time goes forward, and each stretch has exactly one final before anything else is said."""
    assert [report.time for report in reports] == sorted(report.time for report in reports)
    opened, closed = None, set()
    for report in reports:
        if not isinstance(report, Speech):
            assert opened is None, f"{report} came inside a stretch"
            continue
        assert report.start not in closed and opened in (None, report.start)
        opened = None if report.final else report.start
        if report.final:
            closed.add(report.start)
            edges = [time for word in report.words for time in (word.start, word.end)]
            edges = [report.start, *edges, report.end, report.time]
            assert edges == sorted(edges)
    assert opened is None, "the last stretch has no final"
