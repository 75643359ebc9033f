"""Errors that are shown to the user as they are. Any other exception is a bug."""


class FrontdeskError(Exception):
    """Something failed. The message names the cause and the fix."""


class InputError(FrontdeskError):
    """The user's arguments or one of their files is at fault."""


def missing_extra(feature: str, extra: str) -> FrontdeskError:
    return FrontdeskError(
        f"{feature} needs the '{extra}' extra. In Frontdesk's source folder, run: "
        f'pip install ".[{extra}]" (or pipx install --force ".[{extra}]")'
    )
