"""The answer of every call."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Invalid:
    """One invalid item."""

    index: int
    """Its place in the input."""
    reason: str
    """`equation_false` if it is well formed but false. Every other reason means malformed."""
    field: str | None = None
    """Where in a proof's item the fault is, such as `proofs[17]`."""
    pair: int | None = None
    """For an equation with a bad point: the pair that has it."""
    group: str | None = None
    """For an equation with a bad point: `g1` or `g2`."""


@dataclass(frozen=True, slots=True)
class KeyWarning:
    """A doubt about a key. It makes no item invalid."""

    code: str
    """A fixed name for programs."""
    detail: str
    """An explanation for people."""


@dataclass(frozen=True, slots=True)
class Report:
    """The verdicts on a list of items. Its truth value is `valid`."""

    valid: bool
    """Whether every item is valid. An empty list is."""
    count: int
    """How many items were given."""
    invalid: list[Invalid]
    """The invalid items, in index order. With `identify=False`: at least one, if there is any."""
    warnings: list[KeyWarning]
    """Doubts about the key."""
    soundness_bits: int
    """Any one bad item is reported valid with probability at most 2 ** -soundness_bits."""
    identity_count: int
    """For points and equations: how many points are the identity."""
    method: str | None
    """For points and equations: the method that ran."""
    points: list[bytes | None] | None = field(repr=False)
    """With an `output_encoding`: each valid point in it, and None for the others."""

    @property
    def invalid_count(self) -> int:
        """The length of `invalid`."""
        return len(self.invalid)

    def __bool__(self) -> bool:
        return self.valid
