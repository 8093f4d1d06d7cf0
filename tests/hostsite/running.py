import subprocess
from pathlib import Path

from tests.processes.shop import clean_environment

SITE = Path(__file__).parent


def try_nursery(python, folder, **variables):
    """Install the recommender in the nursery as its developer would, and run the site's tests."""
    for command in (
        "check --fail-level WARNING",
        "makemigrations --check",
        "migrate",
        "rebuild_recommender",
        "test nursery",
    ):
        done = subprocess.run(
            [python, SITE / "manage.py", *command.split()],
            env=clean_environment(NURSERY_DIR=str(folder), **variables),
            cwd=folder,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
    assert "Ran 0 tests" not in done.stderr
