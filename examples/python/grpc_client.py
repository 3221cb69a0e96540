"""Validates points and checks an equation over gRPC.

pip install grpcio-tools
python -m grpc_tools.protoc -I ../../proto --python_out=. --pyi_out=. --grpc_python_out=. pointgate/v1/validator.proto
pointgate serve &
python grpc_client.py [127.0.0.1:50051]
"""

import sys
from collections.abc import Iterator

import grpc
from pointgate.v1.validator_pb2 import CheckPairingsRequest, Equation, Pair, ValidateRequest, ValidateResponse
from pointgate.v1.validator_pb2_grpc import ValidatorStub

G1 = bytes.fromhex("97f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb")
MINUS_G1 = bytes([G1[0] ^ 0x20]) + G1[1:]  # the sign flag
G2 = bytes.fromhex(
    "93e02b6052719f607dacd3a088274f65596bd0d09920b61ab5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e"
    "024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8"
)
FORGERY = b"\x80" + bytes(47)  # (0, 2): on the curve, but of order 3


def chunks() -> Iterator[ValidateRequest]:
    """The first chunk gives the options, and the others keep them."""
    yield ValidateRequest(curve="bls12-381", group="g1", packed=G1 * 1000)
    yield ValidateRequest(packed=G1 + FORGERY)


def show(answer: ValidateResponse) -> None:
    print(f"{answer.count} points from index {answer.first_index}: valid = {answer.valid}")
    for invalid in answer.invalid:
        print(f"  point {invalid.index}: {invalid.reason}")


def main() -> None:
    address = sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:50051"
    # An answer that names many points can pass the default limit of 4 MiB.
    with grpc.insecure_channel(address, [("grpc.max_receive_message_length", 256 << 20)]) as channel:
        validator = ValidatorStub(channel)
        show(validator.Validate(ValidateRequest(curve="bls12-381", group="g1", points=[G1, FORGERY]), timeout=10))
        for answer in validator.ValidateStream(chunks(), timeout=10):
            show(answer)

        true = Equation(pairs=[Pair(g1=G1, g2=G2), Pair(g1=MINUS_G1, g2=G2)])
        false = Equation(pairs=[Pair(g1=G1, g2=G2)])
        request = CheckPairingsRequest(curve="bls12-381", equations=[true, false])
        for invalid in validator.CheckPairings(request, timeout=10).invalid:
            print(f"equation {invalid.index}: {invalid.reason}")


if __name__ == "__main__":
    main()
