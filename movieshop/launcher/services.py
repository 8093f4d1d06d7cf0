"""How web, worker and beat are started, in the demo and in production alike."""

import os
import shutil
import socket
import sys
from typing import NoReturn


def require_free_port(host: str, port: int) -> None:
    """Granian would share a port with another Granian, and each would get half the requests."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        sys.exit(
            f"Port {port} cannot be used: {os.strerror(error.errno or 0)}. "
            "Choose another with --port, or with PORT= after `make demo`."
        )


def become_web(*, host: str, port: int) -> NoReturn:
    from django.conf import settings

    require_free_port(host, port)
    defaults = {
        "GRANIAN_WORKERS": str(min(os.cpu_count() or 1, 4)),
        # Each thread keeps a database connection, so they are few and long-lived.
        "GRANIAN_BLOCKING_THREADS": "4",
        "GRANIAN_BLOCKING_THREADS_IDLE_TIMEOUT": "600",
        # Requests queue behind a slow write for this long before they are refused.
        "GRANIAN_BACKPRESSURE_TIMEOUT": "10000",
        "GRANIAN_RESPAWN_FAILED_WORKERS": "true",
        "GRANIAN_WORKERS_KILL_TIMEOUT": "20",
        "GRANIAN_LOG_LEVEL": "warning",
        # A request multiplies small arrays: more BLAS threads would only fight the other workers.
        "OPENBLAS_NUM_THREADS": "1",
    }
    if settings.METRICS_TOKEN:
        # The processes add up their counts through files, which must start empty.
        folder = settings.DATA_DIR / "metrics" / f"{socket.gethostname()}-{port}"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        defaults["PROMETHEUS_MULTIPROC_DIR"] = str(folder)
    options = ["--interface=wsgi", "--no-ws", f"--host={host}", f"--port={port}"]
    _become(["granian", *options, "movieshop.wsgi:application"], defaults | dict(os.environ))


def become_celery(role: str) -> NoReturn:
    # Workers have nothing to tell each other: they meet in the database.
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    options = alone if role == "worker" else []
    _become(["celery", "--app=movieshop.celery", "--quiet", role, *options], dict(os.environ))


def _become(module_and_arguments: list[str], environment: dict[str, str]) -> NoReturn:
    os.execve(sys.executable, [sys.executable, "-m", *module_and_arguments], environment)
