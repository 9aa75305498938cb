from pentogame.records.log import LOG_NAME
from tests.support.command import refusal, start_pentogame
from tests.support.played import session


def test_a_folder_without_sessions_is_refused(tmp_path):
    assert "no session here" in refusal("replay", tmp_path)
    assert "no such folder" in refusal("replay", tmp_path / "gone")


def test_a_named_session_that_is_damaged_ends_the_program_with_its_line(tmp_path):
    log = session(tmp_path / "game", ("the red cross", "found")) / LOG_NAME
    log.write_text(log.read_text().replace('"red"', "red"))
    program = start_pentogame("replay", log.parent)
    _, complaint = program.communicate(timeout=60)
    assert program.returncode == 2
    assert f"{log}, line 4: damaged" in complaint
    assert "Traceback" not in complaint
