"""Games and studies with eventful histories, played through the real rules into real logs."""

from pentogame.game import events as ev
from pentogame.records.log import read_log
from pentogame.resolve.examples import Example
from pentogame.session import commands
from pentogame.session.journal import Journal
from pentogame.session.learner import Learner
from pentogame.session.play.game import Game
from pentogame.session.play.profiles import write_profile
from pentogame.words.hearing import Silence, Speech
from pentogame.words.tokens import Token, spread_over
from tests.support.lab import Lab
from tests.support.scenes import SCENE, plain_description, shipped
from tests.support.studies import write_study

GAME_MOVES = ("describe", "nickname", "revise", "wait", "skip", "no", "forget", "forget all")
STUDY_MOVES = ("describe", "nickname", "wait", "pick", "wrong", "skip", "undo", "flag", "restart")


def played_game(folder, moves, resolver="default", adapt=True, profile=False):
    known = [Example(SCENE, ("the", "wibble"), "red-X")] * 3 if profile and adapt else []
    if known:
        write_profile(folder / "player.json", "Player", known)
    now = 0.0
    journal = Journal(folder, lambda: now)
    setup = {"board": "pentomino", "seed": 1, "rounds": 500, "resolver": resolver, "adapt": adapt}
    journal.emit(ev.SessionStarted(kind="play", language="en", **setup))
    game = Game(journal, Learner({"pentomino": shipped(resolver)}, known=known))
    for move in moves:
        current, now = journal.round, now + 1
        if move in ("describe", "nickname", "revise", "no"):
            text = plain_description(current.scene.piece(current.target))
            text = {"nickname": "the wibble", "no": "no"}.get(move, text)
            if move == "revise":
                game.hear(Speech(now, now - 1, (Token("the"), Token("blue"), Token("wobble"))))
            game.hear(Speech(now, now - 1, tuple(map(Token, text.split())), True, now))
        elif move == "wait":
            for _ in range(4):
                now += 1
                game.hear(Silence(now))
                game.tick()
        elif move == "skip":
            game.command(commands.Skip(round=current.number))
        else:
            game.command(commands.Forget(word="wibble" if move == "forget" else None))
    game.stop()
    journal.close()
    return read_log(folder)


def played_study(folder, moves, resolver="default"):
    conditions = [
        {"name": "adapting"},
        {"name": "fixed", "adapt": False},
        {"name": "machine", "listener": "resolver"},
    ]
    path = write_study(folder, conditions=conditions, trials={"practice": 1, "main": 9})
    models = {"pentomino": shipped(resolver)}
    lab = Lab(path, folder / "P01", models=models).begin()
    for move in moves:
        if lab.stage == "break":
            lab.leave()
        match move:
            case "describe":
                lab.say()
            case "nickname":
                began, lab.now = lab.now, lab.now + 0.5
                lab.run.hear(Speech(lab.now, began, tuple(spread_over(["we"], began, lab.now))))
                lab.say("the wibble", began)
            case "wait":
                lab.wait(2.6)
            case "pick" | "wrong":
                lab.pick(lab.wrong if move == "wrong" else None)
            case "skip":
                lab.act("skip")
            case "undo":
                lab.send(commands.Undo())
            case "flag":
                lab.send(commands.Flag(round=max(lab.round.number - 1, 1), reason="noise"))
                lab.send(commands.Note(text="A door slammed"))
            case "restart":
                lab.journal.close()
                lab = Lab(path, folder / "P01", models=models)
                lab.journal.emit(ev.Restarted(started="2026-01-01T10:00:00+00:00", program="0.1.0"))
                lab.send(commands.Pause(on=False))
                lab.wait(0.1)
    lab.journal.close()
    return read_log(lab.folder)
