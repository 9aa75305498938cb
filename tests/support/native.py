"""Small invented corpora, in the native layouts of the real ones."""

import json

HAWKINS = """\
gameid,msgTime,trialNum,role,time,intendedObj,clickedObj,contents
g1,1500000001000,1,director,1500000006000,C,C,"A skater, gliding"
g1,1500000002000,1,matcher,1500000006000,C,C,one leg out?
g1,1500000003000,1,director,1500000006000,C,C,yep
g1,1500000008000,2,director,1500000009000,H,A,the café waiter
g1,1500000011000,3,director,1500000012000,B,B,7
g1,1500000021000,5,director,NA,D,NA,a tall vase
g2,1600000001000,1,director,1600000002000,L,L,sleepy monk
"""

KTH_EVENTS = """\
ROUND TIME NAME ENTITY REFERENT SELECTED SHAPE SIZE RED GREEN BLUE POSITION_X POSITION_Y
1 10.0 nextturn.request 1 true false boat 0.04 255 0 0 0.9 0.1
1 10.0 nextturn.request 2 false false crown 0.01 0 0 255 0.25 0.5
1 14.5 selection.request 1 true false boat 0.04 255 0 0 0.5 0.8
1 14.5 selection.request 2 false true crown 0.01 0 0 255 0.25 0.5
1 18.0 selection.request 1 true true boat 0.04 255 0 0 0.5 0.8
1 18.0 selection.request 2 false false crown 0.01 0 0 255 0.25 0.5
1 19.0 completedturn.request 1 true false boat 0.04 255 0 0 0.5 0.8
1 19.0 completedturn.request 2 false false crown 0.01 0 0 255 0.25 0.5
""".replace(" ", "\t")

KTH_UTTERANCES = """\
ROUND|DIALOGUE_ROLE|START_TIME|END_TIME|TOKENS
0|INSTRUCTOR|1.0|2.0|good morning
1|INSTRUCTOR|11.0|14.0|uh a can- canoe BREATH like a V
1|MANIPULATOR|12.0|12.5|which
1|INSTRUCTOR|14.1|14.4|LAUGHTER
1|INSTRUCTOR|15.0|17.0|scarlet
""".replace("|", "\t")


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="")
    return path


def textgrid(tiers):
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", "xmin = 0", "xmax = 99"]
    lines += ["tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for number, (name, intervals) in enumerate(tiers.items(), 1):
        lines += [f"item [{number}]:", 'class = "IntervalTier"', f'name = "{name}"']
        lines += ["xmin = 0", "xmax = 99", f"intervals: size = {len(intervals)}"]
        for place, (start, end, text) in enumerate(intervals, 1):
            quoted = text.replace('"', '""')
            lines += [f"intervals [{place}]:", f"xmin = {start}", f"xmax = {end}"]
            lines += [f'text = "{quoted}"']
    return "\n".join(lines) + "\n"


def _take_scene(pieces):
    grids = "".join(
        f'<grid id="grid{n}" posx="{x}" posy="{y}">\n'
        f'<field row="0" column="1" id="grid{n}.1-0"/>\n</grid>\n'
        for n, x, y in [(1, 1.0, 0.5), (2, 12.5, 0.5), (3, 1.0, 5.5)]
    )
    objects = "".join(
        f'<piece type="{shape}" id="tile-{n}" color="{colour}">\n'
        f'<posture rotation="0" isMirrored="false"/>\n'
        f"<start-field>{field}</start-field>\n</piece>\n"
        for n, (shape, colour, field) in enumerate(pieces)
    )
    environment = f"<environment>\n{grids}</environment>\n"
    return f"<setting>\n{environment}<objects>\n{objects}</objects>\n</setting>\n"


def take(root):
    tiers = {
        "Episode": [(0, 10, "1"), (10, 20, "2"), (20, 30, "3"), (30, 40, "4"), (40, 50, "5")],
        "A-dialogue-acts": [
            *[(1, 4, "INSTRUCT"), (4, 6, "p"), (6, 7, "CONFIRM"), (11, 12, "INSTRRUCT")],
            *[(31, 32, "INSTRUCT"), (41, 42, "INSTRUCT")],
        ],
        "A-words": [
            *[(1, 1.5, "ähm"), (1.5, 2.3, "<sil>"), (2.3, 2.6, '<p="türkises">tü-</p>')],
            *[(2.6, 2.7, "<noise/>"), (2.7, 3.5, "Türkises"), (3.5, 4, "$T"), (6, 7, "prima")],
            *[(11, 12, "Hufeisen"), (31, 32, "Zacken"), (41, 42, "Haken")],
        ],
    }
    put(root / "transcription_annotation/r1/r1.TextGrid", textgrid(tiers))
    scenes = root / "scene_information/r1"
    pieces = [("U", "gray", "grid3.1-0"), ("T", "cyan", "grid2.1-0"), ("X", "red", "grid1.1-0")]
    for episode in (1, 2, 3, 4, 6):
        put(scenes / f"r1_{episode}.xml", _take_scene(pieces))
    put(scenes / "r1_1_s.xml", _take_scene(pieces[:1]))
    put(scenes / "r1_1-final-selected.txt", "tile-1")
    put(scenes / "r1_2-final-selected.txt", "tile-0\n")
    return root


def _seen(id, x, y, target):
    return f"""<object id="{id}" isLandmark="{not target}" isTarget="{target}">
<position x="{x}" y="{y}"/>
<shape BestResponse="L"><distribution I="0.25004" L="0.74996" T="0.0"/>
<orientation value="-12.3456"/></shape>
<colour BestResponse="Red"><distribution Blue="1e-18" Pink="0.1" Red="0.9"/>
<rgbValue B="15.6" G="32.2" R="200.0"/></colour>
</object>"""


def takecv(root):
    scene = f"""<file><timestamp><occluded><object id="5"/></occluded>
{_seen(7, 160, 360, True)}{_seen(0, 480, 120, False)}</timestamp></file>"""
    for part, last_word in [("p10", "Stiefel"), ("p2", "Socke")]:
        tiers = {
            "Episode": [(0, 20, "1"), (20, 30, "2")],
            "A-dialogue-acts": [(1, 5, "INSTRUCT"), (6, 7, "INSTRUCT"), (8, 9, "CONFIRM")],
            "A-utts": [
                (1, 5, "{F äh:} <rel> hinterm </rel> .. <lm> Turm </lm>"),
                (5, 5, ""),
                (6, 7, last_word),
                (8, 9, "fein"),
            ],
        }
        put(root / f"transcription_annotation/r1/r1_{part}.TextGrid", textgrid(tiers))
        put(root / f"scene_information/r1/r1_{part}_1.xml", scene)
        put(root / f"scene_information/r1/r1_{part}_1-final-selected.txt", "7")
        put(root / f"scene_information/r1/r1_{part}_1-landmark.txt", "")
    put(root / "scene_information/r2/r2_p1_1.xml", scene)
    return root


def hawkins(root):
    return put(root / "tangramsSequential.csv", HAWKINS).parent


def kth(root):
    for session in ("pair-1", "pair-2"):
        put(root / session / "events.tsv", KTH_EVENTS)
        put(root / session / "utts.tsv", KTH_UTTERANCES.replace("\n", "\r\n"))
    return root


def _naming(name, time, worker=""):
    whole = {"wholeAnnotation": name, "timestamp": f"2020-01-01 {time}:00+00:00"}
    return {"whole": whole, "part": {"1": "lid"}, "workerId": worker}


def kilogram(root):
    classic = [_naming("A juggler", "10:00"), _naming("?", "10:01"), _naming("ogre", "15:00")]
    dense = {"page-C": {"annotations": classic}}
    full = {
        f"page1-{n}": {"annotations": [_naming("teapot", f"10:{n}", "w1")]} for n in range(10, 30)
    }
    put(root / "dataset/dense.json", json.dumps(dense, indent=1))
    put(root / "dataset/full.json", json.dumps(full | {"page-C": {"annotations": classic[:1]}}))
    return root


MAKERS = {"take": take, "takecv": takecv, "hawkins": hawkins, "kth": kth, "kilogram": kilogram}
