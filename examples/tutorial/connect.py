"""The desk and the model for the chapter: the same that `frontdesk` itself would use."""

import sys

import yaml

from agents.models.base import complete
from frontdesk import Frontdesk


def progress(label, done, total):
    """Show slow work, such as the download of a model, whose label gives its size."""
    end = "\n" if done == total else ""
    print(f"\r{label}: {done / (total or 1):.0%}", end=end, file=sys.stderr, flush=True)


desk = Frontdesk(progress=progress)
model = desk.models.get()


def desk_with(changes):
    """Another desk, whose settings are those of `config.yaml` with these changes."""
    settings = yaml.safe_load((desk.home / "config.yaml").read_bytes())
    return Frontdesk(config=settings | changes, progress=progress)


def ask(messages, tools=()):
    """Make one request. The reply has a `message`, its `text` and its `usage`."""
    return complete(model, messages, tools=tools, temperature=0)
