import pytest
from PIL import Image

from pentogame.errors import InputError
from pentogame.study.file.reading import read_study
from pentogame.study.schedule import schedule
from pentogame.ui.study.stimuli import save_sheet, save_trial
from tests.support.pictures import write_pictures

BLUE = (0, 0, 255)


@pytest.fixture
def study(qapp, tmp_path):
    write_pictures(tmp_path / "lab")
    text = 'name = "Photos"\nseed = 1\nfigures = "lab"\n[[conditions]]\nname = "plain"\n'
    (tmp_path / "study.toml").write_text(text)
    return read_study(tmp_path / "study.toml").study


def pixels_of(path, colour):
    with Image.open(path) as image:
        return {found: count for count, found in image.getcolors(100_000)}.get(colour, 0)


def test_the_sheet_and_a_trial_show_the_pictures(study, tmp_path):
    plan = schedule(study, 1)
    save_sheet(study, plan, tmp_path / "sheet.png")
    save_trial(study, plan, len(plan), tmp_path / "trial.PNG")
    assert pixels_of(tmp_path / "sheet.png", BLUE) > 10_000
    assert pixels_of(tmp_path / "trial.PNG", BLUE) > 20_000


def test_a_wrong_trial_or_place_is_refused(study, tmp_path):
    plan = schedule(study, 1)
    with pytest.raises(InputError, match="no trial 0"):
        save_trial(study, plan, 0, tmp_path / "trial.png")
    with pytest.raises(InputError, match="must end in"):
        save_sheet(study, plan, tmp_path / "study.toml")
    with pytest.raises(InputError, match="one of the stimuli"):
        save_sheet(study, plan, tmp_path / "lab" / "shoe.png")
