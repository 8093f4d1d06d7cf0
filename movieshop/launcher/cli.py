"""`movieshop demo`, the three services, and Django's commands for an install with no manage.py."""

import argparse
import os
import sys
from importlib.util import find_spec
from pathlib import Path

from . import services


def port_number(text: str) -> int:
    if not 0 < int(text) < 65536:
        raise argparse.ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="movieshop")
    commands = top.add_subparsers(dest="command", required=True)
    demo = commands.add_parser("demo", help="set up a shop and run it on this machine")
    demo.add_argument("--data", type=Path, help="a folder with items.csv and events.csv[.gz]")
    web = commands.add_parser("web", help="serve the shop")
    web.add_argument("--host", default="127.0.0.1")
    for command in (demo, web):
        command.add_argument("--port", type=port_number, default=8000)
    commands.add_parser("worker", help="run background jobs")
    commands.add_parser("beat", help="run the schedule")
    commands.add_parser("manage", help="run a Django command, as manage.py does")
    return top


def main() -> None:
    if not all(map(find_spec, ["allauth", "environ", "granian"])):
        sys.exit('The shop is not installed. In a checkout, run: pip install ".[shop]"')
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "movieshop.settings")
    if sys.argv[1:2] == ["manage"]:
        from django.core.management import execute_from_command_line

        execute_from_command_line(["movieshop manage", *sys.argv[2:]])
        return
    options = parser().parse_args()
    if options.command == "demo":
        from .demo import run_demo

        run_demo(port=options.port, data=options.data)
    elif options.command == "web":
        services.become_web(host=options.host, port=options.port)
    else:
        services.become_celery(options.command)
