"""Admits or refuses the blob transaction on standard input."""

import sys

import pointgate

report = pointgate.verify_blob_transactions([sys.stdin.buffer.read()], max_blobs=6, wrapper_version=1)
if not report:
    print("refused:", report.invalid[0].reason)
    sys.exit(1)
print("admitted")
