"""Fits are kept in files named after their material. Losing one costs only time."""

import hashlib
import os
from contextlib import ExitStack, suppress
from pathlib import Path

from common.callbacks import Progress
from common.files import make_private_folder
from router.coefficients import Coefficients
from router.material import Material

KEPT = 12  # files; those used longest ago go first
LOCK_WAIT = 120  # seconds; after that, fit without waiting for the other process


def default_folder() -> Path:
    if home := os.environ.get("FRONTDESK_HOME"):
        return Path(home).expanduser() / "cache"
    from platformdirs import user_cache_path

    return user_cache_path("frontdesk")


def compiled(material: Material, folder: Path, progress: Progress | None) -> Coefficients:
    """From the folder if they are there, else fitted and saved."""
    key = hashlib.sha256(_recipe() + material.key().encode()).hexdigest()[:32]
    path = folder / f"examples-{key}.weights"
    if found := _read(path):
        return found

    from filelock import FileLock

    def report(done: int, total: int) -> None:
        if progress:
            read = any(subject.documents for subject in material.subjects)
            progress("Learning from documents" if read else "Learning from examples", done, total)

    with ExitStack() as stack:
        with suppress(OSError):
            make_private_folder(folder)
            stack.enter_context(FileLock(folder / "examples.lock", timeout=LOCK_WAIT, mode=0o600))
        if found := _read(path):  # another process has just fitted them
            return found
        report(0, len(material.subjects) + 1)
        from router.fitting import fit

        found = fit(material, report)
        with suppress(OSError):
            path.touch(mode=0o600)
            path.write_bytes(found.to_bytes())  # a half-written file fails its checksum
            by_use = sorted(folder.glob("examples-*.weights"), key=lambda p: -p.stat().st_mtime)
            for old in by_use[KEPT:]:
                old.unlink()
        return found


def _recipe() -> bytes:
    """The code that a fit depends on, so that a new version fits anew."""
    modules = (
        "coefficients",
        "features",
        "fitting",
        "material",
        "rows",
        "normalize",
        "../common/text",
        "topics",
    )
    return b"".join((Path(__file__).parent / f"{name}.py").read_bytes() for name in modules)


def _read(path: Path) -> Coefficients | None:
    try:
        data = path.read_bytes()
    except OSError:
        return None
    with suppress(OSError):
        os.utime(path)
    return Coefficients.from_bytes(data)
