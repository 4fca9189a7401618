"""Errors as the person sees them."""


class PassdownError(Exception):
    """A failure with a one-line message that names the cause and the way out."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause}. {remedy}" if remedy else cause)
        self.cause, self.remedy = cause, remedy


class Cancelled(Exception):
    """The caller no longer wants the answer. What was read so far is kept for the next."""


def describe_crash(error: BaseException) -> str:
    """An unexpected error's type and place. Its message is left out: it may quote a transcript."""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if "passdown" in frame.filename] or frames
    places = (f"{'/'.join(frame.filename.split('/')[-2:])}:{frame.lineno}" for frame in reversed(ours[-3:]))
    return f"{type(error).__name__} at {' < '.join(places) or 'an unknown place'}"
