"""What can go wrong."""

import logging

log = logging.getLogger("mindwire")


class Error(Exception):
    """The world cannot do what was asked, and trying again would not help."""


class Refused(Error):
    """The server's last word. `kind` is the protocol's name for it, such as `superseded` or `bad_save`."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(kind, message)
        self.kind = kind
        self.message = message

    def __str__(self) -> str:
        return f"{self.message} ({self.kind})"


class TermError(ValueError):
    """Something is not a value of the agent language, or not of the sort that is needed here."""


class Failed(Exception):
    """Raise it in an action to fail. The program sees `reason(R)`.

    The reason is a term, or the source text of one. Any other `str` arrives as a string.
    """

    def __init__(self, reason: object) -> None:
        super().__init__(reason)
        self.reason = reason
