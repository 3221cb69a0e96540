"""Validates points over REST, with the standard library alone.

pointgate serve &
python rest_client.py [http://127.0.0.1:8080]
"""

import json
import sys
import time
from http import HTTPStatus
from typing import NotRequired, TypedDict
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

GENERATOR = bytes.fromhex(
    "97f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb"
)
FORGERY = b"\x80" + bytes(47)  # (0, 2): on the curve, but of order 3
ATTEMPTS = 3


class Invalid(TypedDict):
    index: int
    reason: str
    hint: NotRequired[str]


class Verdict(TypedDict):
    valid: bool
    count: int
    invalid: list[Invalid]


class NoVerdictError(Exception):
    """The service decided nothing: the points are neither valid nor invalid."""


def post(url: str, media_type: str, body: bytes) -> Verdict:
    """Sends a request, and sends it again while the service is busy."""
    for _ in range(ATTEMPTS):
        try:
            with urlopen(Request(url, body, {"content-type": media_type}), timeout=120) as response:
                verdict: Verdict = json.load(response)
                return verdict
        except HTTPError as error:
            if error.code != HTTPStatus.SERVICE_UNAVAILABLE:
                raise NoVerdictError(error.read().decode()) from error
            time.sleep(int(error.headers.get("retry-after", "1")))
    raise NoVerdictError("the service stayed busy")


def validate(server: str, curve: str, group: str, points: list[bytes]) -> Verdict:
    request = {"curve": curve, "group": group, "points": [point.hex() for point in points]}
    return post(f"{server}/v1/validate", "application/json", json.dumps(request).encode())


def validate_packed(server: str, curve: str, group: str, points: bytes) -> Verdict:
    """Takes the points back to back, in half the bytes."""
    query = urlencode({"curve": curve, "group": group})
    return post(f"{server}/v1/validate?{query}", "application/octet-stream", points)


def show(verdict: Verdict) -> None:
    print(f"{verdict['count']} points: valid = {verdict['valid']}")
    for invalid in verdict["invalid"]:
        print(f"  point {invalid['index']}: {invalid['reason']}")


def main() -> None:
    server = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8080"
    show(validate(server, "bls12-381", "g1", [GENERATOR, FORGERY]))
    show(validate_packed(server, "bls12-381", "g1", GENERATOR * 1000))


if __name__ == "__main__":
    main()
