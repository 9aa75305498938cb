"""Every table of a CSV export, with its columns in order and what each means."""

from pentogame.records.export.first_description import WAITING_SECONDS
from pentogame.records.export.listening import LISTENING_COLUMNS, POINTER_COLUMNS
from pentogame.records.export.measures import MEASURE_COLUMNS
from pentogame.records.export.talk import PROMPT_COLUMNS, QUESTION_COLUMNS, SPEECH_COLUMNS

_SESSION = {"session": "text: The session's name; the key to sessions.csv"}
_ROUND = {**_SESSION, "round": "integer: From 1; with session, the key to rounds.csv"}
_CLOCK = "on the session's clock"

PAIR_COLUMNS = {
    "matcher": "text: Of two partners, the ID of the one who picked. This and the next six are "
    "empty in other rounds",
    "matcher_text": "text: The matcher's words, joined by spaces",
    "chat": "logical: The two typed",
    "layouts": "text: same, or own if each had the pieces in other places",
    "tentative_picks": "text: hidden from the describer, shown, or none if one click picked",
    "feedback": "text: What both learnt of the pick: full, result or none",
    "crosstalk": "logical: Both microphones gave the same two words at the same moment, so some "
    "words are probably under the wrong person. FALSE proves nothing about the sound",
}

TABLES: dict[str, dict[str, str]] = {
    "sessions": {
        "session": "text: The name of the session's folder, numbered if two share it",
        "kind": "text: play, study or corpus",
        "speaker": "text: The participant's ID, the player's name or the corpus's speaker. Two "
        "studies or corpora can share one, so group by speaker_key",
        "language": "text: The language's code",
        "started": "text: ISO 8601 date and time at which the session's clock read 0",
        "duration": "seconds: Until the last event, without the time between restarts",
        "completed": "logical: It was played to its end, and in a study not abandoned",
        "rounds": "integer: Rounds begun, including practice and interrupted ones",
        "board": "text: The kind of board",
        "seed": "integer: The seed of the boards",
        "resolver": "text: The resolver that listened",
        "model": "text: Its model's name and digest",
        "swap_roles": "logical: The computer was to describe in some of the rounds",
        "recogniser": "text: Each speech recogniser used, joined by ' | '",
        "words_from": "text: raw, or the layer of corrected words that the tables hold. A round "
        "with private words always has the layer's: see transcript in rounds.csv",
        "word_error_rate": "number: Of the raw words against that layer's, as a share",
        "study": "text: The study's name",
        "study_sha256": "text: The digest of the study file that the session ran with",
        "list": "integer: The counterbalancing list",
        "replaces": "text: The participant whose list this one inherited",
        "share_audio": "logical: The participant agreed that their audio be shared; of two "
        "partners, both did and neither withdrew",
        "restarts": "integer: Times that the session was resumed",
        "corpus": "text: The corpus that it was imported from",
        "credit": "text: Who made that corpus, and on what terms",
        "program": "text: The version of pentogame that logged it",
        "export_format": "integer: The version of these tables' layout",
        "speaker_key": "text: Tells speakers apart across studies and corpora, as train and "
        "evaluate do. A person who took part twice has two, and two partners share one",
        "challenge": "logical: The game was a challenge",
        "trials_sha256": "text: The digest of the trial list that the session ran with",
        "second_speaker": "text: The ID of the second of two partners",
        "withdrawn": "text: The ID of the partner who withdrew, and whose words are gone",
    },
    "rounds": {
        **_SESSION,
        "round": "integer: From 1. A trial that is begun again is a new round",
        "speaker": "text: As in sessions.csv; of two partners, the describer. Group by speaker_key",
        "describer": "text: player; computer in a round in which the player picked; partner where "
        "the second of two people described",
        "label": "text: What a corpus calls the round",
        "trial": "integer: Its place in a study's schedule",
        "condition": "text: The trial's condition; from Refbank, its size, structure and id",
        "practice": "logical: A practice trial",
        "resumed": "logical: It repeats a trial that was interrupted",
        "listener": "text: Who listened in the trial: wizard, resolver or partner",
        "highlight": "logical: The trial showed the live highlight",
        "adapt": "logical: The resolver was set to learn the speaker's words",
        "swap_roles": "logical: The partners took turns in this game or condition",
        "delay": "seconds: By which the trial held the listener's responses back",
        "decoy": "text: The piece of the trial's scripted wrong pick",
        "time_limit": "seconds: The trial's or the challenge's limit",
        "target": "text: The piece to describe; a key to pieces.csv",
        "target_shape": "text: Its shape",
        "target_color": "text: Its colour, as #rrggbb",
        "pieces": "integer: Pieces on the board",
        "start": f"seconds: When it began, {_CLOCK}",
        "end": f"seconds: When it ended, {_CLOCK}; empty if the log stops first",
        "duration": "seconds: From start to end, without the time that the game was paused. It "
        "includes the listener's time and any delay; first_duration does not",
        "outcome": "text: found, missed, skipped, timeout, or interrupted (also by a crash)",
        "first_try": "logical: Found with no wrong pick and no rejected question",
        "picks": "integer: Picks that were not undone",
        "wrong_picks": "integer: Those of another piece than the target, scripted ones included",
        "questions": "integer: Questions such as 'this one?' that were asked and not undone",
        "undos": "integer: Actions of the wizard that were taken back",
        "score": "integer: 1 for a right pick, -2 for each wrong one",
        "hypothesis": "text: The last piece that the resolver held to be meant",
        "words": "integer: The describer's words; the computer's as far as they were shown. In a "
        "wizard's trial they include replies such as 'yes'; first_words does not",
        "pauses": "integer: Pauses of 333 ms between the first word and the last; empty "
        "where the computer described. No measure of hesitation: it includes any wait for the "
        "listener before a later word, and so grows with a delay. Use first_pauses",
        "text": "text: The describer's words, joined by spaces",
        "flagged": "logical: A flag of the wizard's stands against it",
        "flag_reason": "text: The reasons of those flags, joined by ' | '",
        "usable": "logical: train and evaluate take it: finished, with the player's words, no "
        "practice, no flag. It may still lack words: see muted",
        "speaker_key": "text: As in sessions.csv",
        "first_text": "text: The player's first description. It ends at the listener's first "
        "response (the wizard's action, before any delay; a question, a pick or a partner's "
        "word), at a prompt or a pause of the game, or at a silence of "
        f"{WAITING_SECONDS:g} s. Speech under way at a response counts up to its next pause",
        "first_words": "integer: Its words, with fillers; empty where the computer described",
        "first_fillers": "integer: Those such as 'uh'. The live recogniser drops many, so "
        "transcribe or correct the words first, and see first_voiced",
        "first_pauses": "integer: Pauses of 333 ms between its first word and its last; empty if "
        "it has no word. Typed words have none",
        "first_onset": "seconds: From the round's start to its first word, without the time that "
        "the game was paused; empty for untimed words",
        "first_duration": "seconds: From the start of its first word to the end of its last; "
        "empty for untimed words",
        "first_ended_by": "text: What parts it from the round's next word: response (also a "
        "prompt or a pause of the game) or silence; end if no word follows",
        "prompted_seconds": "seconds: In which no words could be heard, because a prompt was "
        "playing through the loudspeaker",
        "muted": "logical: A voice was found under such a prompt, so words are probably missing "
        "here and in words.csv, though not in the recording. It stays TRUE after a correction. "
        "Empty if a prompt played and the log is from a release that did not look for voices",
        "muted_seconds": "seconds: How long that voice lasted; empty where muted is",
        "converses": "logical: The resolver understood replies, set other talk aside and could "
        "ask more than 'this one?'. Then words and text hold all that was said: see use in "
        "words.csv",
        "level": "integer: A challenge's level",
        "points": "integer: A challenge's points so far, this round included",
        "streak": "integer: A challenge's streak after this round",
        "lives": "integer: A challenge's lives after this round",
        "block": "integer: Its block's place in a study's schedule, or 0 for practice. In a chat "
        "corpus, its repetition",
        "block_name": "text: What the trial list calls that block",
        "partner": "text: Whom the participant was told that they play with",
        "list_row": "integer: The trial's row in the trial list, as a spreadsheet counts",
        **PAIR_COLUMNS,
        **MEASURE_COLUMNS,
        "transcript": "text: How its words were made: live (by the game's recogniser), typed, "
        "corpus, machine (by transcribe), partly checked or checked (by a person). Empty where "
        "the computer described",
    },
    "words": {
        **_ROUND,
        "position": "integer: From 1 in the round, counting pauses. Taken-back words have no row",
        "word": "text: In lower case, or the computer's as shown. <sil> is a pause, <voice> a "
        "voiced sound with no word, and [private] stands for private words and counts as one. "
        "Never missing: 'null' is a word",
        "is_pause": "logical: 333 ms of silence, or the computer's wait between instalments. "
        "The wait for the listener has such rows too",
        "by": "text: speaker; computer in the rounds that it described; in a corpus of dialogues "
        "also listener. Of two partners, speaker is the first and listener the second, whoever "
        "describes",
        "start": f"seconds: When it began, {_CLOCK}; empty for typed words",
        "end": f"seconds: When it ended, {_CLOCK}; empty for typed words",
        "estimated": "logical: Start and end were spread over an utterance, not measured",
        "heard_at": f"seconds: When the resolver had it, or the computer showed it, {_CLOCK}",
        "use": "text: What a conversing resolver took it for: describes, replies (also a "
        "command), aside, or withdrawn by 'start again'. Elsewhere always describes",
        "person": "text: The ID or name of whoever said it, where sessions.csv has one",
        "is_filler": "logical: Such as 'uh'. In German, 'um', 'er' and 'eh' are none",
    },
    "beliefs": {
        **_ROUND,
        "position": "integer: After this row of words.csv, or 0 before any word",
        "piece": "text: A key to pieces.csv",
        "is_target": "logical: This piece was to be described",
        "probability": "number: The resolver's logged belief, before any piece is ruled out",
    },
    "pieces": {
        **_ROUND,
        "piece": "text: Its ID, which holds within the round",
        "is_target": "logical: This piece was to be described",
        "shape": "text: The letter or name of its shape",
        "color": "text: As #rrggbb",
        "x": "number: Its centre, from 0 at the left to 1; empty if a corpus gives none",
        "y": "number: Its centre, from 0 at the top to 1; empty if a corpus gives none",
        "size": "number: As a share of the board's side",
        "rotation": "number: Degrees clockwise, after mirroring",
        "mirrored": "logical: It is flipped",
        "matcher_x": "number: As x, on the matcher's board, where each partner had their own",
        "matcher_y": "number: As y, on that board",
    },
    "actions": {
        **_ROUND,
        "time": f"seconds: When it happened, {_CLOCK}",
        "action": "text: The wizard's select, confirm, retry, skip or undo; "
        "or, on the board, ask, its answer yes, no or more, and pick; "
        "or the game's remark, talk that it set aside, and the player's restart; or two partners' "
        "message, and the matcher's mark of a piece before the pick",
        "at_console": "logical: The wizard's own action. Its effect on the board is another row",
        "by": "text: Who acted or picked: wizard, resolver, script, listener, player, or the "
        "partner who picks. A message is by speaker or listener, as in words.csv",
        "piece": "text: The piece concerned; a key to pieces.csv",
        "is_target": "logical: That piece was to be described",
        "undone": "logical: The wizard took it back",
        "text": "text: The question or remark, or the player's words. Empty for a key, and for a "
        "question that the study words",
    },
    "prompts": {**_SESSION, **PROMPT_COLUMNS},
    "questions": {**_ROUND, **QUESTION_COLUMNS},
    "speech": {**_ROUND, **SPEECH_COLUMNS},
    "listening": {**_ROUND, **LISTENING_COLUMNS},
    "pointer": {**_ROUND, **POINTER_COLUMNS},
    "questionnaire": {
        **_SESSION,
        "question": "text: As the study file names it",
        "answer": "text: The participant's last answer to it",
        "block": "integer: The block after which it was asked; empty for a closing question",
        "person": "text: The ID of whoever answered",
    },
    "notes": {
        **_SESSION,
        "time": f"seconds: When it was written, {_CLOCK}",
        "note": "text: The wizard's note. Those that were undone have no row",
    },
    "audio": {
        **_SESSION,
        "recording": "integer: From 1 in the session",
        "start": f"seconds: Its first sample, {_CLOCK}. Subtract it for a time in the file",
        "duration": "seconds: Its length",
        "file": "text: Its copy in this export; empty if it was left out",
        "person": "text: Whose microphone it was",
    },
}


def codebook_rows() -> list[list[str]]:
    rows = [["table", "column", "type", "meaning"]]
    for table, columns in TABLES.items():
        for column, entry in columns.items():
            kind, meaning = entry.split(": ", 1)
            rows.append([f"{table}.csv", column, kind, meaning])
    return rows
