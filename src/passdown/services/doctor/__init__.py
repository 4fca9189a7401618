"""What `doctor` looks at. A check changes nothing of the person's."""

from typing import Literal, NamedTuple


class Diagnosis(NamedTuple):
    """A `warning` leaves passdown working with less. Anything but `ok` has a remedy."""

    status: Literal["ok", "warning", "problem"]
    detail: str
    remedy: str = ""
