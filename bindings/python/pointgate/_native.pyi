from collections.abc import Iterable, Mapping
from typing import TypeAlias, final

from typing_extensions import Buffer, Self

from ._report import KeyWarning, Report

__all__ = [
    "Key",
    "__version__",
    "pairing_check",
    "set_threads",
    "validate",
    "verify_blob_transactions",
    "verify_blobs",
    "verify_cells",
    "verify_groth16",
    "verify_openings",
    "verify_plonk",
    "verify_risc0",
    "verify_signatures",
    "verify_sp1",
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
        key_format: str | None = None,
        curve: str | None = None,
        commitment_hash: str | None = None,
    ) -> Self: ...
    @property
    def protocol(self) -> str: ...
    @property
    def curve(self) -> str: ...
    @property
    def input_count(self) -> int: ...
    @property
    def warnings(self) -> list[KeyWarning]: ...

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
) -> Report: ...
def pairing_check(
    equations: Iterable[_Item],
    *,
    curve: str,
    encoding: str | None = None,
    algorithm: str | None = None,
    reject_identity: bool = False,
    soundness_bits: int | None = None,
    identify: bool = True,
) -> Report: ...
def verify_blobs(items: Iterable[_Item], *, soundness_bits: int | None = None, identify: bool = True) -> Report: ...
def verify_blob_transactions(
    items: Iterable[Buffer | _Item],
    *,
    max_blobs: int | None = None,
    wrapper_version: int | None = None,
    soundness_bits: int | None = None,
    identify: bool = True,
) -> Report: ...
def verify_cells(items: Iterable[_Item], *, soundness_bits: int | None = None, identify: bool = True) -> Report: ...
def verify_openings(items: Iterable[_Item], *, soundness_bits: int | None = None, identify: bool = True) -> Report: ...
def verify_signatures(
    items: Iterable[_Item],
    *,
    suite: str | None = None,
    dst: str | None = None,
    assume_possession: bool = False,
    soundness_bits: int | None = None,
    identify: bool = True,
) -> Report: ...
def verify_groth16(
    items: Iterable[_Item],
    key: Key | _KeyFile,
    *,
    encoding: str | None = None,
    key_format: str | None = None,
    curve: str | None = None,
    commitment_hash: str | None = None,
    soundness_bits: int | None = None,
    identify: bool = True,
) -> Report: ...
def verify_plonk(
    items: Iterable[_Item],
    key: Key | _KeyFile,
    *,
    key_format: str | None = None,
    curve: str | None = None,
    soundness_bits: int | None = None,
    identify: bool = True,
) -> Report: ...
def verify_sp1(
    items: Iterable[_Item],
    key: Key | _KeyFile,
    *,
    vk_root: Buffer | None = None,
    key_format: str | None = None,
    curve: str | None = None,
    soundness_bits: int | None = None,
    identify: bool = True,
) -> Report: ...
def verify_risc0(
    items: Iterable[_Item],
    key: Key | _KeyFile,
    *,
    control_root: Buffer,
    bn254_control_id: Buffer,
    key_format: str | None = None,
    curve: str | None = None,
    soundness_bits: int | None = None,
    identify: bool = True,
) -> Report: ...
