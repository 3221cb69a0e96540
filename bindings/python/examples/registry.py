"""Validates the BLS public keys in the column `pubkey` of the CSV on standard input."""

import csv
import sys

import pointgate

rows = list(csv.DictReader(sys.stdin))
keys = [bytes.fromhex(row["pubkey"].removeprefix("0x")) for row in rows]

# The identity is a point of the subgroup, but as a key it would accept an empty signature on anything.
report = pointgate.validate(keys, curve="bls12-381", group="g1", reject_identity=True)
for invalid in report.invalid:
    print(f"row {invalid.index + 1}: {invalid.reason}")
print(f"{'OK' if report else 'FAILED'}: {len(keys) - len(report.invalid)} of {len(keys)} keys are valid")
sys.exit(0 if report else 1)
