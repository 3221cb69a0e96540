"""Checks the AnyTrust certificates on standard input, a line of hex for each.

python certificate.py KEYSET_IN_HEX
"""

import sys

import pointgate


def from_hex(text: str) -> bytes:
    return bytes.fromhex(text.removeprefix("0x"))


# Take the keyset from the chain, never from the sender. Reading it verifies every key and proof, so keep it.
keyset = pointgate.Key(from_hex(sys.argv[1]), kind="keyset")

report = pointgate.verify_anytrust(map(from_hex, sys.stdin.read().split()), keyset)
for result in filter(None, report.results):
    print(f"data 0x{result['data_hash'].hex()} is kept until {result['timeout']}")
for invalid in report.invalid:
    print(f"line {invalid.index + 1}: refused: {invalid.reason}")
sys.exit(0 if report and report.count else 1)
