"""The files in `saved/` were written by LibreOffice: `soffice --convert-to pdf sources/FILE`."""

import zipfile
from pathlib import Path

from tools.knowledge.passages import passages
from tools.knowledge.readers import read_blocks

SAVED = Path(__file__).parent / "saved"


def sections(path):
    return [(passage.place, passage.text) for passage in passages(read_blocks(path))]


def text_of(path):
    return "\n".join(text for _, text in sections(path))


def warnings_of(path):
    read_blocks(path, (said := []).append)
    return " ".join(said)


def rewrite(path, part, change):
    """Passes each part of an Office file whose name holds `part` through `change`."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    changed = {n: change(d.decode("latin-1")) for n, d in parts.items() if part in n}
    assert any(text != parts[name].decode("latin-1") for name, text in changed.items())
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in (parts | changed).items():
            if data is not None:
                archive.writestr(name, data.encode("latin-1") if name in changed else data)
    return path
