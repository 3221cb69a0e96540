from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias, final

from typing_extensions import Buffer, Self

from ._report import KeyWarning, Report

__all__ = [
    "Key",
    "KzgSetup",
    "__version__",
    "pairing_check",
    "set_threads",
    "validate",
    "verify",
]

__version__: str

_Item: TypeAlias = Mapping[str, object]
_KeyFile: TypeAlias = Buffer | str | Mapping[str, object]

@final
class Key:
    def __new__(
        cls,
        key: _KeyFile,
        *,
        kind: str | None = None,
        key_format: str | None = None,
        curve: str | None = None,
        commitment_hash: str | None = None,
    ) -> Self: ...
    @property
    def protocol(self) -> str | None: ...
    @property
    def curve(self) -> str | None: ...
    @property
    def input_count(self) -> int | None: ...
    @property
    def warnings(self) -> list[KeyWarning]: ...

@final
class KzgSetup:
    def __new__(cls, file: _KeyFile) -> Self: ...

def set_threads(threads: int) -> None: ...
def validate(
    points: Buffer | Iterable[Buffer],
    *,
    curve: str,
    group: str,
    encoding: str | None = None,
    output_encoding: str | None = None,
    method: str | None = None,
    reject_identity: bool = False,
    subgroup: bool = True,
    soundness_bits: int | None = None,
    identify: bool = True,
) -> Report[None]: ...
def pairing_check(
    equations: Iterable[_Item],
    *,
    curve: str,
    encoding: str | None = None,
    algorithm: str | None = None,
    reject_identity: bool = False,
    soundness_bits: int | None = None,
    identify: bool = True,
) -> Report[None]: ...
def verify(
    scheme: str, items: Iterable[object], options: dict[str, object], kzg_setup: KzgSetup | None
) -> Report[Any]: ...
