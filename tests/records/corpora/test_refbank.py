"""The Refbank importer, on small model-written tables and on the real data sets."""

import csv
import io
from collections import Counter

import pytest

from pentogame.cli.importing import import_corpus
from pentogame.errors import InputError
from pentogame.records.corpora.catalogue import corpus_examples, read_corpus
from pentogame.records.corpora.refbank import speakers_in_pairs
from pentogame.records.corpora.rounds import figure_scene
from pentogame.records.examples import read_examples

TABLES = {
    "conditions": """dataset_id,full_cite,short_cite,group_size,structure,language,condition_id
demo,"Doe, J. (2030). Herons.",Doe (2030),3,thick,English,1
demo,"Roe, R. (2031). Reiher.",Roe (2031),2,thin,German,2
""",
    "trials": """\
room_num,option_set,target,stage_num,trial_num,rep_num,exclude,exclusion_reason,condition_id,\
describer,matchers,trial_id,game_id
1,C;A;B,A,1,10,2,TRUE,incomplete block,1,1,2;3,1,1
1,C;A;B,B,1,2,1,NA,NA,1,1,2;3,2,1
1,C;A;B,C,1,3,1,FALSE,NA,1,2,1;3,3,1
1,C;A;B,C,1,11,2,NA,NA,1,1,2;3,4,1
1,C;A;B,C,1,12,2,NA,NA,1,1,NA,5,1
1,page1-7;page-D,page-D,1,1,1,NA,NA,2,4,5,6,2
1,cup;shoe,cup,1,2,1,NA,NA,2,4,5,7,2
""",
    "messages": """text,player_id,role,message_number,message_irrelevant,time_stamp,trial_id
the heron again,1,describer,1,NA,NA,1
"on stilts, tall",1,describer,10,FALSE,6.5,2
Morning all!,1,describer,1,TRUE,1,2
A Heron,1,describer,2,FALSE,2.25,2
the stork?,2,matcher,3,FALSE,4,2
a teapot,2,describer,1,FALSE,1500000000000,3
lunch soon,1,describer,1,TRUE,NA,4
NA,1,describer,1,FALSE,NA,5
Mönch,4,describer,1,FALSE,-3,6
Tasse,4,describer,1,FALSE,NA,7
""",
    "choices": """choice_id,player_id,time_stamp,trial_id
A,2,3,1
timed_out,3,NA,1
B,2,9.5,2
B,3,8,2
A,1,NA,3
B,3,NA,3
page-D,5,2,6
timed_out,5,45,7
""",
}


def written(folder, table=None, old="", new=""):
    folder.mkdir(exist_ok=True)
    for name, text in TABLES.items():
        changed = text.replace(old, new) if name == table else text
        (folder / f"{name}.csv").write_text(changed, encoding="utf-8")
    return folder


@pytest.fixture
def read(tmp_path):
    return read_corpus("refbank", written(tmp_path))


def test_each_describer_is_a_speaker_with_their_own_relevant_words_in_order(tmp_path):
    examples = corpus_examples("refbank", written(tmp_path)).examples
    assert [(e.speaker, e.target, " ".join(e.tokens)) for e in examples] == [
        ("refbank:demo-player1", "B", "a heron on stilts tall"),
        ("refbank:demo-player1", "A", "the heron again"),
        ("refbank:demo-player2", "C", "a teapot"),
        ("refbank:demo-player4", "D", "mönch"),
        ("refbank:demo-player4", "cup", "tasse"),
    ]


def test_a_scene_holds_the_trials_options_and_only_tangrams_are_called_so(read):
    scenes = [played.scene for log in read.logs[1:] for played in log.state.rounds]
    assert [(scene.family, scene.ids, scene.placed) for scene in scenes] == [
        ("tangram", ["A", "B", "C"], False),
        ("tangram", ["D", "page1-7"], False),
        ("refbank", ["cup", "shoe"], False),
    ]


@pytest.mark.parametrize("count", [1, 12, 13, 16, 25, 700])
def test_any_number_of_options_has_room(count):
    scene = figure_scene(map(str, range(count)))
    assert len({(piece.x, piece.y) for piece in scene.pieces}) == count


def test_a_round_is_found_if_most_matchers_chose_right(read):
    rounds = [played for log in read.logs for played in log.state.rounds]
    assert [(played.picks, played.outcome) for played in rounds] == [
        (("B", "B"), "found"),
        (("A",), "missed"),
        (("A", "B"), "missed"),
        (("D",), "found"),
        ((), "missed"),
    ]


def test_rounds_follow_each_other_and_dates_or_negative_times_count_as_missing(read):
    ends = [[played.ended for played in log.state.rounds] for log in read.logs]
    assert ends == [[9.5, 12.5], [0.0], [2.0, 2.0]]


def test_language_and_credit_come_from_the_condition(read):
    assert [log.header.language for log in read.logs] == ["en", "en", "de"]
    assert read.logs[2].header.credit.startswith("Roe, R. (2031). Reiher. From Refbank")


def test_the_command_reports_what_it_skips_and_keeps(tmp_path, capsys):
    source = written(tmp_path / "source")
    import_corpus("refbank", source, tmp_path / "out")
    out, err = capsys.readouterr()
    assert "demo-player1-game1, round 11: the describer's messages are all marked irrelevant" in err
    assert "round 12: the describer wrote nothing" in err
    assert "1 of the sessions: Trials that the study excluded are kept (incomplete block)" in out
    assert "Credit: Doe" in out
    assert "Credit: Roe" in out
    assert read_examples([tmp_path / "out"]) == corpus_examples("refbank", source)


def test_two_player_games_are_told_from_groups(tmp_path):
    assert speakers_in_pairs(written(tmp_path)) == {"demo-player4"}


def test_tables_from_a_german_spreadsheet_give_the_same_sessions(read, tmp_path):
    german = {"TRUE": "WAHR", "FALSE": "FALSCH", "NA": "", "1500000000000": "1,5E+12"}
    german |= {"6.5": "6,5", "2.25": "2,25", "9.5": "9,5", "1": "1,00"}
    for name, text in TABLES.items():
        rows = [[german.get(cell, cell) for cell in row] for row in csv.reader(io.StringIO(text))]
        with (tmp_path / f"{name}.csv").open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=";").writerows(rows)
    assert read_corpus("refbank", tmp_path) == read


@pytest.mark.parametrize(
    ("table", "old", "new", "reason"),
    [
        ("messages", "a teapot", "#NAME?", "a spreadsheet took a message for a formula"),
        ("messages", "a teapot", "7?", "the describer's text has no letters"),
        ("trials", "B,C,1,3", "B,NA,1,3", "no target is noted"),
        ("trials", "B,C,1,3", "B,L,1,3", "the target is not among the options"),
        ("trials", "1,2,1;3", "1,NA,1;3", "no describer is noted"),
        ("trials", "1,2,1;3", "1,,1;3", "no describer is noted"),
    ],
)
def test_an_unusable_trial_is_skipped_with_its_reason(tmp_path, table, old, new, reason):
    skipped = read_corpus("refbank", written(tmp_path, table, old, new)).skipped
    assert ("3", reason) in [(entry.round, entry.reason) for entry in skipped]


@pytest.mark.parametrize(
    ("table", "old", "new", "message"),
    [
        ("messages", "NA,7", "NA,8", "line 11: trial_id is '8', not one in trials.csv"),
        ("messages", "2,matcher", "2,judge", "line 6: role is 'judge'"),
        ("messages", "TRUE,1,2", "maybe,1,2", "line 4: message_irrelevant is 'maybe'"),
        ("choices", "A,2,3", "K,2,3", "line 2: choice_id is 'K'"),
        ("choices", "A,2,3", "A,2,soon", "line 2: time_stamp is 'soon', not a number"),
        ("trials", "5,7,2", "5,6,2", "line 8: trial_id '6' is also at"),
        ("trials", "2,4,5,7", "9,4,5,7", "line 8: condition_id is '9'"),
        ("trials", "option_set", "options", "line 1: the header lacks option_set"),
    ],
)
def test_a_faulty_table_is_refused_with_its_place(tmp_path, table, old, new, message):
    with pytest.raises(InputError, match=f"{table}.csv, {message}"):
        read_corpus("refbank", written(tmp_path, table, old, new))


def test_a_folder_of_several_data_sets_is_refused(tmp_path):
    written(tmp_path / "one")
    written(tmp_path / "two")
    with pytest.raises(InputError, match="several data sets"):
        read_corpus("refbank", tmp_path)


@pytest.mark.parametrize(
    ("name", "rounds", "speakers"),
    [("hawkins2021_respect", 3718, 178), ("hawkins2023_frompartners", 2282, 108)],
)
def test_real_data_sets_arrive_whole_with_our_letters(corpora, name, rounds, speakers):
    examples = corpus_examples("refbank", corpora / "refbank" / name).examples
    assert (len(examples), len({example.speaker for example in examples})) == (rounds, speakers)
    for word, letter in ("bunny", "E"), ("zombie", "A"), ("sitting", "F"):
        assert (
            Counter(e.target for e in examples if word in e.tokens).most_common(1)[0][0] == letter
        )
