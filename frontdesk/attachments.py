"""What goes along with a query: text files, documents, images or piped input."""

import base64
import glob
import io
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from agents.turns import Query
from common.callbacks import Warn
from common.errors import FrontdeskError, InputError
from common.files import decode, read_text

MAX_FILES = 200
MAX_TEXT_FILE_BYTES = 2_000_000
MAX_TEXT_CHARS = 5_000_000
MAX_IMAGE_BYTES = 20_000_000

# The kinds that services accept, and how each begins. A file's name may be wrong about its kind.
_IMAGES = {"png": rb"\x89PNG", "jpeg": rb"\xff\xd8\xff", "gif": rb"GIF8", "webp": rb"RIFF....WEBP"}
_IMAGE_SUFFIX = re.compile(r"\.(png|jpe?g|jfif|gif|webp|heic|heif|avif|bmp|tiff?)", re.IGNORECASE)
# A model reads these best as they were typed.
_AS_TYPED = (".md", ".markdown", ".txt", ".csv", ".tsv")


@dataclass(frozen=True)
class Attachment:
    """`text` starts with the name in brackets, even for an image. `image` is a data URL."""

    name: str
    text: str
    image: str = ""


def query_with(attached: Iterable[Attachment], text: str, to: str | None = None) -> Query:
    attached = list(attached)
    images = tuple(each.image for each in attached if each.image)
    return Query(text, "\n\n".join(each.text for each in attached), to, images)


def from_files(
    patterns: Iterable[str | Path], warn: Warn, earlier: Iterable[Attachment] = ()
) -> list[Attachment]:
    """`earlier`, then the files. One that a glob found and that cannot be read is passed over."""
    attached = {each.name: each for each in earlier}
    for pattern in map(str, patterns):
        paths, failures = matches(pattern), []
        if not paths:
            raise InputError(f"No file matches {pattern}. Check the path.")
        if len(attached) + len(paths) > MAX_FILES:
            raise InputError(f"With {pattern}, that is over {MAX_FILES} files. Attach fewer.")
        for path in paths:
            try:
                attached[str(path)] = _from_file(path, warn)
            except FrontdeskError as error:
                failures.append(error)
            _check_total(attached.values(), path)
        if len(failures) == len(paths):
            raise failures[0]
        for failure in failures:
            warn(f"Skipped: {failure}")
    return list(attached.values())


def matches(pattern: str) -> list[Path]:
    """A name such as `[id].tsx` means itself, if there is such a file."""
    pattern = os.path.expanduser(pattern)  # noqa: PTH111 - Path raises for an unknown ~user
    if os.path.lexists(pattern):
        return [Path(pattern)]
    found = glob.iglob(pattern, recursive=True)  # noqa: PTH207 - Path.glob takes no absolute path
    return sorted(path for path in map(Path, found) if os.path.isfile(path))  # noqa: PTH113


def from_pipe(pipe: BinaryIO, warn: Warn) -> str:
    data = pipe.read(MAX_TEXT_FILE_BYTES + 1)
    if len(data) > MAX_TEXT_FILE_BYTES:
        raise InputError(
            f"The piped input is over the limit of {MAX_TEXT_FILE_BYTES:,} bytes. Send less."
        )
    text = decode(data, errors="replace")
    if "\0" in text or text.startswith("%PDF-"):
        raise InputError("The piped input is not text. Attach a document or an image with -f PATH.")
    if lost := text.count("\ufffd") - decode(data, errors="ignore").count("\ufffd"):
        warn(
            f"The piped input is not UTF-8: {lost:,} character(s) are lost. Convert it with iconv."
        )
    return text.strip("\n") if text.strip() else ""


def _from_file(path: Path, warn: Warn) -> Attachment:
    from tools.knowledge.readers import READERS, SAVE_AS

    name, suffix = os.fsencode(path).decode(errors="replace"), path.suffix.lower()
    label = Path(name).name if path.is_absolute() else name
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises if a parent is off limits
        raise InputError(f"{path} is a folder. Attach its files with a glob: '{path / '*'}'")
    if _IMAGE_SUFFIX.fullmatch(suffix):
        return Attachment(str(path), f"[{label}]\n(an image)", _data_url(path))
    if suffix in (".html", ".htm", ".xhtml"):
        # A page that shows nothing is wanted for its source.
        with suppress(FrontdeskError):
            return Attachment(str(path), _document(path, label, warn))
    elif suffix in SAVE_AS or (suffix in READERS and suffix not in _AS_TYPED):
        return Attachment(str(path), _document(path, label, warn))
    text = read_text(path, MAX_TEXT_FILE_BYTES)
    if "\0" in text:
        raise InputError(f"{path} is not text. Attach text, a document or an image.")
    if not text.strip():
        raise InputError(f"{path} is empty. Attach another file.")
    return Attachment(str(path), f"[{label}]\n{text.rstrip()}")


def _document(path: Path, label: str, warn: Warn) -> str:
    """Each passage under its page, sheet or slide and its headings, so a model can cite them."""
    from tools.knowledge.passages import passages
    from tools.knowledge.readers import read_blocks

    return "\n\n".join(
        f"[{' > '.join(filter(None, (label, each.where, *each.headings[-2:])))}]\n{each.text}"
        for each in passages(read_blocks(path, lambda message: warn(f"Skipped: {message}")))
    )


def _data_url(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_IMAGE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    for kind, start in _IMAGES.items():
        if re.match(start, data, re.DOTALL):
            return f"data:image/{kind};base64,{base64.b64encode(_upright(data, kind)).decode()}"
    raise InputError(f"{path} is not a PNG, JPEG, GIF or WebP image. Save it as one of those.")


def _upright(data: bytes, kind: str) -> bytes:
    """The image, turned as its EXIF tag says. Cameras rely on that tag, and services ignore it."""
    from PIL import ExifTags, Image, ImageOps

    # An image that Pillow cannot decode is left for the service to judge.
    with suppress(OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        image = Image.open(io.BytesIO(data))
        if image.getexif().get(ExifTags.Base.Orientation, 1) in range(2, 9):
            ImageOps.exif_transpose(image).save(turned := io.BytesIO(), kind, quality=90)
            return turned.getvalue()
    return data


def _check_total(attached: Iterable[Attachment], last: Path) -> None:
    sizes = [(len(each.text), len(each.image) * 3 // 4) for each in attached]
    if sum(text for text, _ in sizes) > MAX_TEXT_CHARS:
        raise InputError(
            f"With {last}, the text is over the limit of {MAX_TEXT_CHARS:,} characters. "
            "Attach less, or give a specialist the files as its 'knowledge'."
        )
    if sum(image for _, image in sizes) > MAX_IMAGE_BYTES:
        raise InputError(
            f"With {last}, the images are over the limit of {MAX_IMAGE_BYTES:,} bytes. "
            "Attach fewer or smaller ones."
        )
