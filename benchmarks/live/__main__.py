"""python -m benchmarks.live CORPORA [--soak MINUTES]    # Linux only, and on a quiet machine"""

import argparse
from pathlib import Path

from benchmarks.live.report import print_report

parser = argparse.ArgumentParser(prog="python -m benchmarks.live")
parser.add_argument("corpora", type=Path, help="the folder that holds the Hawkins corpus's folder")
parser.add_argument("--soak", type=float, default=0, metavar="MINUTES", help="one long game more")
arguments = parser.parse_args()
print_report(arguments.corpora, arguments.soak)
