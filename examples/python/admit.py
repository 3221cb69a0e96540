"""Admits the raw transactions on standard input as they come, over one gRPC stream.

python admit.py CHAIN_ID [127.0.0.1:50051]
"""

import sys
from collections import deque
from collections.abc import Iterator

import grpc
from pointgate.v1.verifier_pb2 import TransactionItem, VerifyTransactionsRequest
from pointgate.v1.verifier_pb2_grpc import VerifierStub


def requests(chain_id: int, lines: deque[int]) -> Iterator[VerifyTransactionsRequest]:
    """One for each transaction, whose line joins `lines`. The server pools those that are waiting."""
    for number, line in enumerate(sys.stdin, 1):
        try:
            raw = bytes.fromhex(line.strip().removeprefix("0x"))
        except ValueError:
            print(f"line {number}: refused: not hex")
            continue
        if raw:
            lines.append(number)
            yield VerifyTransactionsRequest(chain_id=chain_id, items=[TransactionItem(transaction=raw)])


def main() -> None:
    with grpc.insecure_channel(sys.argv[2] if len(sys.argv) > 2 else "127.0.0.1:50051") as channel:
        lines: deque[int] = deque()
        for answer in VerifierStub(channel).VerifyTransactionsStream(requests(int(sys.argv[1]), lines)):
            if answer.valid:
                print(f"line {lines.popleft()}: from 0x{answer.results[0].sender.hex()}")
            else:
                invalid = answer.invalid[0]
                print(f"line {lines.popleft()}: refused: {invalid.reason} in {invalid.field}. {invalid.hint}")


if __name__ == "__main__":
    main()
