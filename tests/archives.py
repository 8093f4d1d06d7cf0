"""ZIP archives for tests."""

import io
import zipfile


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression) as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return content.getvalue()
