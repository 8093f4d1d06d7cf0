"""Kombu's filesystem transport, changed so that a worker never reads half a message."""

import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem, virtual
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    # Bindings stay in memory. Only broadcasts need them in a file, whose writers race as well.
    supports_fanout = False
    get_table = virtual.Channel.get_table

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        Path(self.data_folder_out).mkdir(parents=True, exist_ok=True)

    # Its two base classes give the second argument different names.
    def _put(self, queue: str, message: dict[str, Any], **kwargs: Any) -> None:  # type: ignore[override]
        # Readers take files named *.<queue>.msg, in the order of their names.
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}")
        try:
            draft.write_text(dumps(message), encoding="utf-8")
            draft.rename(f"{draft}.{queue}.msg")
        finally:
            draft.unlink(missing_ok=True)


class Transport(filesystem.Transport):
    Channel = Channel
