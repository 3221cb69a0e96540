"""Admits the raw transactions on standard input as they come, over one gRPC stream.

python admit.py CHAIN_ID [127.0.0.1:50051]
"""

import sys
from collections.abc import Iterator

import grpc
from pointgate.v1.verifier_pb2 import TransactionItem, VerifyTransactionsRequest
from pointgate.v1.verifier_pb2_grpc import VerifierStub


def requests(chain_id: int) -> Iterator[VerifyTransactionsRequest]:
    """One for each transaction. The server pools those that are waiting."""
    for line in filter(None, map(str.strip, sys.stdin)):
        item = TransactionItem(transaction=bytes.fromhex(line.removeprefix("0x")))
        yield VerifyTransactionsRequest(chain_id=chain_id, items=[item])


def main() -> None:
    with grpc.insecure_channel(sys.argv[2] if len(sys.argv) > 2 else "127.0.0.1:50051") as channel:
        answers = VerifierStub(channel).VerifyTransactionsStream(requests(int(sys.argv[1])))
        for number, answer in enumerate(answers, 1):
            if answer.valid:
                print(f"line {number}: from 0x{answer.results[0].sender.hex()}")
            else:
                print(f"line {number}: refused: {answer.invalid[0].reason} in {answer.invalid[0].field}")


if __name__ == "__main__":
    main()
