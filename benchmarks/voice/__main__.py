"""python -m benchmarks.voice CORPORA [--soak MINUTES]    # Linux only, and on a quiet machine"""

import argparse
from pathlib import Path

from benchmarks.live import report
from benchmarks.voice import accuracy, hearing

parser = argparse.ArgumentParser(prog="python -m benchmarks.voice")
parser.add_argument("corpora", type=Path, help="the folder that holds the corpora")
parser.add_argument("--soak", type=float, default=60, metavar="MINUTES", help="0 leaves it out")
parser.add_argument("--no-speed", action="store_true", help="leave out the rows in real time")
parser.add_argument("--no-hawkins", action="store_true", help="leave out the rows that train anew")
parser.add_argument("--tuning", action="store_true", help="other texts, and no held-out voice")
arguments = parser.parse_args()
hearing.print_report(arguments.corpora, tuning=arguments.tuning)
accuracy.print_report(arguments.corpora, tuning=arguments.tuning, hawkins=not arguments.no_hawkins)
if not arguments.no_speed and not arguments.tuning:
    print()
    report.print_report(arguments.corpora, arguments.soak)
