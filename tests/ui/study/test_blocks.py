from tests.support.experimenter import click, press, until


def test_a_blocks_pages_show_and_a_changed_list_is_not_resumed(lab, tmp_path):
    text = "target,pieces,block\nred X,red X|blue T,eins\nblue T,red X|blue T,zwei\n"
    (tmp_path / "list.csv").write_text(text)
    question = {"id": "effort", "text": "Wie war das?", "choices": ["Leicht", "Schwer"]}
    blocks = [
        {"name": "eins", "questions": [question]},
        {"name": "zwei", "break_before": True, "partner": "Robin", "instructions": "Kurz, bitte."},
    ]
    person = lab("P001", trials={"file": "list.csv"}, blocks=blocks)
    person.begin_trials()
    person.pick_target()
    person.reaches("before-block-questions")
    person.hand_over("block-questions")
    form = person.participant.block_questions
    click(form.pages[0].choices["Schwer"])
    click(form.go_on)
    person.reaches("after-block-questions", handed_over=True)
    person.take_back("block-break")
    for stage, words in (("new-partner", "mit Robin"), ("block-instructions", "Kurz, bitte.")):
        press("Return")
        person.reaches(stage)
        assert words in person.participant.passage.text
    press("Return")
    person.trial(2)
    assert person.logged.study.block_answers == {(1, "effort"): "Schwer"}
    assert (tmp_path / "sessions" / "P001" / "trials.csv").read_text() == text

    person.console.header.close_wanted.emit()
    (tmp_path / "list.csv").write_text(text + "red X,red X|blue T,zwei\n")
    page = person.window.setup_page
    until(lambda: page.start.text() == "Resume")
    click(page.start)
    until(lambda: "list.csv: it has changed since P001 began" in page.banner.message.text())
