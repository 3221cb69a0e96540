"""The answer of every call."""

import dataclasses
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    Result = TypeVar("Result", default=Any)
else:
    from typing import TypeVar

    Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Invalid:
    """One invalid item."""

    index: int
    """Its place in the input."""
    reason: str
    """`equation_false` if it is well formed but false. The API reference lists the other reasons."""
    field: str | None = None
    """Where in a proof's item the fault is, such as `proofs[17]`."""
    pair: int | None = None
    """For an equation with a bad point: the pair that has it."""
    group: str | None = None
    """For an equation with a bad point: `g1` or `g2`."""
    hint: str | None = dataclasses.field(default=None, compare=False)
    """A likely cause, for people."""


@dataclass(frozen=True, slots=True)
class KeyWarning:
    """A fault that `allow` waived, a fault of a `Key`, or a harmless remark."""

    code: str
    """A fixed name for programs."""
    detail: str
    """An explanation for people."""


@dataclass(frozen=True, slots=True)
class Report(Generic[Result]):
    """The verdicts on a list of items. Its truth value is `valid`."""

    valid: bool
    """Whether every item is valid. An empty list is."""
    count: int
    """How many items were given."""
    invalid: list[Invalid]
    """The invalid items, in index order. With `identify=False`: at least one, if there is any."""
    warnings: list[KeyWarning]
    """The faults that `allow` waived, and harmless remarks."""
    soundness_bits: int
    """Any one bad item is reported valid with probability at most 2 ** -soundness_bits."""
    identity_count: int
    """For points and equations: how many points are the identity."""
    method: str
    """The method that ran."""
    points: list[bytes | None] | None = dataclasses.field(repr=False)
    """With an `output_encoding`: each valid point in it, and None for the others."""
    results: list[Result | None] = dataclasses.field(repr=False)
    """From a scheme that computes something: a dict for each item, and None for an invalid one."""

    @property
    def invalid_count(self) -> int:
        """The length of `invalid`."""
        return len(self.invalid)

    def __bool__(self) -> bool:
        return self.valid
