import os
import subprocess
import sys
from pathlib import Path

from tests.hostsite.running import SITE
from tests.processes.shop import ROOT, clean_environment


def test_the_api_works_with_uuid_keys_and_a_custom_user_model(tmp_path):
    paths = os.pathsep.join(map(str, (ROOT, SITE, Path(__file__).parent / "otherhost")))
    done = subprocess.run(
        [sys.executable, "-m", "django", "test", "api_site", "--settings=api_settings"],
        env=clean_environment(NURSERY_DIR=str(tmp_path), PYTHONPATH=paths),
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Ran 2 tests" in done.stderr
