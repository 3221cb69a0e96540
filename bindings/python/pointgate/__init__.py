"""Validates batches of elliptic-curve points, pairing equations and proofs, and names every bad one.

Names of options, fields and reasons are those of pointgate's REST API. Where that takes hex, pass any bytes-like
object. Each call returns a `Report`, whose truth value is `valid`.

A malformed or false item is a verdict, never an exception. A bad option or an unknown field is a `ValueError`, and a
value of the wrong type is a `TypeError`.

Calls release the GIL, and may be made from many threads. Everything runs in variable time: pass public data only.
"""

import pkgutil

from . import _schemes
from ._native import Key, KzgSetup, __version__, pairing_check, set_threads, validate
from ._report import Invalid, KeyWarning, Report
from ._schemes import *  # noqa: F403

# gRPC stubs that protoc generates are the package pointgate.v1, which this one would otherwise hide.
__path__ = pkgutil.extend_path(__path__, __name__)  # noqa: F405

__all__ = [
    "Invalid",
    "Key",
    "KeyWarning",
    "KzgSetup",
    "Report",
    "__version__",
    "pairing_check",
    "set_threads",
    "validate",
]
__all__ += _schemes.__all__
