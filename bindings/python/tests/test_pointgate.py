"""Tests the installed package. POINTGATE_SAMPLES names the folder that the `samples` example wrote."""

import array
import contextlib
import json
import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pointgate
import pytest
from pointgate import Invalid, Key, Report

S = {path.name: path.read_bytes() for path in Path(os.environ["POINTGATE_SAMPLES"]).iterdir()}
G1: dict[str, Any] = {"curve": "bls12-381", "group": "g1"}


def false(index: int) -> Invalid:
    return Invalid(index, "equation_false")


def test_the_truth_of_a_report_is_its_verdict() -> None:
    good = pointgate.validate([S["g1"]], **G1)
    bad = pointgate.validate([S["g1"], S["order_three"]], **G1)
    assert (bool(good), good.valid, good.invalid, good.soundness_bits) == (True, True, [], 128)
    assert (bool(bad), bad.valid, bad.count, bad.invalid_count) == (False, False, 2, 1)
    assert bad.invalid == [Invalid(1, "not_in_subgroup")]
    assert not pointgate.validate([S["order_three"]] * 9, **G1, identify=False)


def test_every_option_of_points_takes_effect() -> None:
    points = [S["order_three"], S["identity"]]
    report = pointgate.validate(points, **G1, method="order", soundness_bits=80, output_encoding="raw")
    assert (report.method, report.soundness_bits, report.identity_count) == ("order", 80, 1)
    assert report.points == [None, bytes(96)]
    assert pointgate.validate([bytes(96)], **G1, encoding="raw")
    assert pointgate.validate(points, **G1, subgroup=False, reject_identity=True).invalid == [Invalid(1, "identity")]


def strided(data: bytes) -> memoryview:
    return memoryview(bytes(byte for kept in data for byte in (kept, 0)))[::2]


@pytest.mark.parametrize("wrap", [bytes, bytearray, memoryview, strided, lambda data: array.array("I", data)])
def test_any_buffer_is_a_point_or_packed_points(wrap: Callable[[bytes], Any]) -> None:
    points = [S["g1"], S["order_three"]]
    assert pointgate.validate(map(wrap, points), **G1).invalid == [Invalid(1, "not_in_subgroup")]
    assert pointgate.validate(wrap(b"".join(points)), **G1).invalid == [Invalid(1, "not_in_subgroup")]


def test_equations() -> None:
    pairs = [{"g1": S["g1"], "g2": S["g2"]}, {"g1": S["minus_g1"], "g2": S["g2"]}]
    equations: list[Any] = [
        {"pairs": pairs},
        {"pairs": pairs[:1]},
        {"input": S["g1"] + S["g2"] + S["minus_g1"] + S["g2"]},
        {"pairs": [pairs[0], {"g1": S["identity"], "g2": S["g2"]}]},
    ]
    report = pointgate.pairing_check(equations, curve="bls12-381", reject_identity=True)
    assert report.invalid == [false(1), Invalid(3, "identity", pair=1, group="g1")]
    assert not pointgate.pairing_check([{"input": b""}], curve="bls12-381", encoding="evm")


def test_blobs() -> None:
    blob = {"blob": S["blob"], "commitment": S["commitment"], "proofs": [S["blob_proof"]]}
    changes: list[Any] = [
        {"versioned_hash": None},
        {"versioned_hash": S["versioned_hash"]},
        {"proofs": [S["g1"]]},
        {"versioned_hash": S["root"]},
    ]
    report = pointgate.verify_blobs(blob | change for change in changes)
    assert report.invalid == [false(2), Invalid(3, "hash_mismatch", "versioned_hash")]


def test_transactions() -> None:
    verify = pointgate.verify_blob_transactions
    assert verify([S["transaction"], {"transaction": S["transaction"]}, S["forged_transaction"]]).invalid == [false(2)]
    rules: Any
    for rules, refused in [({"max_blobs": 5}, [0]), ({"wrapper_version": 0}, [0, 1]), ({"wrapper_version": 1}, [])]:
        invalid = verify([S["transaction"], S["small_transaction"]], **rules).invalid
        assert [(entry.index, entry.reason) for entry in invalid] == [(index, "not_allowed") for index in refused]


def test_cells_and_openings() -> None:
    cell = {"commitment": S["cell_commitment"], "cell": S["cell_3"], "proof": S["cell_3_proof"]}
    report = pointgate.verify_cells({**cell, "index": index} for index in [3, 4, 128, -1, 2**64 + 3, None])
    assert report.invalid == [false(1), *(Invalid(index, "bad_index", "index") for index in range(2, 6))]
    opening = {"commitment": S["g1"], "z": S["z"], "y": S["y"], "proof": S["identity"]}
    call = {"input": S["point_evaluation"]}
    openings = [opening, opening | {"y": S["z"]}, call, opening | call]
    assert pointgate.verify_openings(openings).invalid == [false(1), Invalid(3, "bad_length", "input")]


def test_signatures() -> None:
    items: list[Any] = [
        {"signature": S["signature"], "public_key": S["public_key"], "message": S["message"]},
        {"signature": S["signature"], "public_keys": [S["public_key"]], "messages": [S["message"]]},
        {"signature": S["signature_of_nothing"], "public_key": S["public_key"], "message": b""},
        {"signature": S["signature"], "public_key": S["public_key"], "message": b""},
        {"signature": S["signature_of_nothing"], "public_key": S["public_key"]},
    ]
    assert pointgate.verify_signatures(items).invalid == [false(3), Invalid(4, "bad_count", "message")]
    twice = [{"signature": S["min_sig_signed_twice"], "public_keys": [S["min_sig_key"]] * 2, "message": S["message"]}]
    assert not pointgate.verify_signatures(twice, suite="min-sig", dst="TAG")
    assert pointgate.verify_signatures(twice, suite="min-sig", dst="TAG", assume_possession=True)


@pytest.mark.parametrize("form", [bytes, bytes.decode, json.loads, Key])
def test_a_key_in_any_form_verifies_a_proof_in_any_form(form: Callable[[bytes], Any]) -> None:
    proofs = [S["groth16_evm"], S["groth16_json"].decode(), json.loads(S["groth16_json"])]
    items = [{"proof": proof, "inputs": [value]} for value in ["33", "0x21", 33, 34] for proof in proofs]
    assert pointgate.verify_groth16(items, key=form(S["groth16_key"])).invalid == [false(9), false(10), false(11)]


def test_the_other_snarks() -> None:
    key = Key(S["plonk_key"])
    assert (key.protocol, key.curve, key.input_count, key.warnings) == ("plonk", "bn254", 1, [])
    report = pointgate.verify_plonk(({"proof": S["plonk_json"], "inputs": [n]} for n in [33, 34, -33, 2**20000]), key)
    assert [entry.reason for entry in report.invalid] == ["equation_false", "bad_encoding", "scalar_out_of_range"]

    gnark = [{"proof": S["gnark_keccak_proof"], "inputs": [33]}]
    assert not pointgate.verify_groth16(gnark, S["gnark_keccak_key"])
    assert pointgate.verify_groth16(gnark, S["gnark_keccak_key"], commitment_hash="keccak256")
    assert pointgate.verify_groth16(
        [{"proof": S["groth16_json"], "inputs": [33]}], S["groth16_key"], encoding="snarkjs"
    )

    key = Key(S["zkvm_key"], key_format="gnark", curve="bn254")
    outputs = [S["output"], b""]
    proofs = [{"proof": S["sp1_proof"], "program_key": S["program"], "public_values": output} for output in outputs]
    assert pointgate.verify_sp1(proofs, key, vk_root=S["root"]).invalid == [false(1)]
    receipts = [{"seal": S["seal"], "image_id": S["program"], "journal": output} for output in outputs]
    report = pointgate.verify_risc0(receipts, key, control_root=S["root"], bn254_control_id=S["control_id"])
    assert report.invalid == [false(1)]


def test_a_weak_key_is_refused_unless_its_fault_is_waived() -> None:
    key = Key(S["weak_key"])
    assert [warning.code for warning in key.warnings] == ["gamma_equals_delta"]
    with pytest.raises(ValueError, match="gamma_equals_delta"):
        pointgate.verify_groth16([], key)
    assert pointgate.verify_groth16([], key, allow=["gamma_equals_delta"]).warnings == key.warnings


def test_another_kzg_setup() -> None:
    openings = [{"commitment": S["other_commitment"], "z": S["z"], "y": S["z"], "proof": S["g1"]}]
    assert pointgate.verify_openings(openings, kzg_setup=pointgate.KzgSetup(S["other_setup"]))
    assert pointgate.verify_openings(openings).invalid == [false(0)]


def test_an_item_with_nothing_set_is_never_valid() -> None:
    reports = [
        pointgate.verify_blobs([{}]),
        pointgate.verify_blob_transactions([{}]),
        pointgate.verify_cells([{}]),
        pointgate.verify_openings([{}]),
        pointgate.verify_signatures([{}]),
        pointgate.verify_groth16([{}], S["groth16_key"]),
        pointgate.verify_plonk([{}], S["plonk_key"]),
        pointgate.verify_sp1([{}], S["zkvm_key"], vk_root=S["root"]),
        pointgate.verify_risc0([{}], S["zkvm_key"], control_root=S["root"], bn254_control_id=S["control_id"]),
    ]
    assert [report.invalid_count for report in reports] == [1] * 9


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: pointgate.validate([], curve="bn255", group="g1"), 'unknown curve "bn255"; accepted: bls12-381'),
        (lambda: pointgate.validate([], curve="bn254", group="g1", encoding="zcash"), "zcash"),
        (lambda: pointgate.validate(bytes(49), **G1), "1 left over"),
        (lambda: pointgate.validate([], **G1, soundness_bits=0), "soundness_bits"),
        (lambda: pointgate.verify_cells([], soundness_bits=-1), "soundness_bits"),
        (lambda: pointgate.verify_cells([], soundness_bits=2**32 + 128), "soundness_bits"),
        (lambda: pointgate.pairing_check([], curve="bn254", algorithm="elliptic-net"), "elliptic-net"),
        (lambda: pointgate.pairing_check([{}], curve="bn254"), r"equations\[0\] must have either pairs or input"),
        (lambda: pointgate.verify_blobs([{"versionedHash": b""}]), "unknown field 'versionedHash'; accepted: blob"),
        (lambda: pointgate.verify_blob_transactions([], wrapper_version=257), "wrapper_version"),
        (lambda: pointgate.verify_blob_transactions([], max_blobs=0), "max_blobs"),
        (lambda: pointgate.verify_signatures([], suite="min-sig"), "need a dst"),
        (lambda: pointgate.verify_plonk([], S["groth16_key"]), "the key is for groth16"),
        (lambda: pointgate.verify_groth16([], Key(S["groth16_key"]), curve="bls12-381"), "the key is on bn254"),
        (lambda: Key(S["zkvm_key"][:-1]), "key"),
        (lambda: pointgate.set_threads(10**6), "threads must be at most 1024"),
    ],
)
def test_a_bad_option_is_a_value_error_that_names_it(call: Callable[[], object], cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize(
    ("call", "argument", "cause"),
    [
        (pointgate.verify_blob_transactions, b"", "items must be a list, not bytes"),
        (pointgate.verify_blobs, {}, "items must be a list, not dict"),
        (pointgate.verify_blobs, None, "items must be a list, not NoneType"),
        (pointgate.verify_blobs, [b""], r"items\[0\] must be a dict, not bytes"),
        (pointgate.verify_blobs, [{"proofs": ["0x"]}], r'items\[0\]\["proofs"\]\[0\] must be bytes-like, not str'),
        (pointgate.verify_cells, [{"index": 1.0}], "must be an int, not float"),
        (lambda points: pointgate.validate(points, **G1), "", "points must be a list, not str"),
        (lambda points: pointgate.validate(points, **G1), [48], "must be bytes-like, not int"),
        (lambda items: pointgate.verify_groth16(items, S["groth16_key"]), [{"proof": "0x00"}], "must be bytes-like"),
    ],
)
def test_a_wrong_type_is_never_a_verdict(call: Callable[[Any], object], argument: object, cause: str) -> None:
    with pytest.raises(TypeError, match=cause):
        call(argument)


def test_other_threads_run_during_a_call() -> None:
    # With no switch forced on it, this thread runs again only when the worker releases the GIL or ends.
    reports: list[Report] = []
    worker = threading.Thread(target=lambda: reports.append(pointgate.verify_blob_transactions([S["transaction"]] * 8)))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        worker.start()
        assert reports == []
    finally:
        sys.setswitchinterval(interval)
        worker.join()
    assert reports[0]


def test_threads_share_a_key() -> None:
    key = Key(S["groth16_key"])

    def verify(value: int) -> bool:
        return pointgate.verify_groth16([{"proof": S["groth16_evm"], "inputs": [value]}], key).valid

    with ThreadPoolExecutor(40) as threads:
        assert list(threads.map(verify, range(80))) == [value == 33 for value in range(80)]


def pool_threads() -> int:
    names = []
    for task in Path("/proc/self/task").iterdir():
        with contextlib.suppress(OSError):
            names.append((task / "comm").read_text())
    return names.count("pointgate\n")


@pytest.mark.skipif(sys.platform != "linux", reason="it counts threads in /proc")
@pytest.mark.parametrize("threads", [5, 1])
def test_the_caller_sets_the_number_of_threads(threads: int) -> None:
    pointgate.set_threads(threads)
    assert pointgate.verify_blob_transactions([S["small_transaction"]])
    # The threads of the pool before this one end in their own time.
    for _ in range(1000):
        if pool_threads() == threads:
            break
        time.sleep(0.01)
    assert pool_threads() == threads
    pointgate.set_threads(0)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_starts_its_own_threads() -> None:
    items = [S["small_transaction"], b""]
    report = pointgate.verify_blob_transactions(items)
    with multiprocessing.get_context("fork").Pool(1) as children:
        assert children.apply_async(pointgate.verify_blob_transactions, [items]).get(timeout=60) == report


def test_every_public_name_has_a_docstring() -> None:
    assert all(getattr(pointgate, name).__doc__ for name in pointgate.__all__)


def test_a_result_is_there_for_each_valid_item() -> None:
    items: list[Any] = [S["signed"], S["signed"][:-1], {"transaction": S["signed"], "sender": bytes(20)}]
    report = pointgate.verify_transactions(items, chain_id=1)
    result = report.results[0]
    assert result is not None and (result["sender"], result["type"]) == (S["sender"], 0)
    assert report.results[1:] == [None, None]
    assert pointgate.verify_transactions([{"transaction": S["signed"], "public_key": result["public_key"]}], chain_id=1)
    assert pointgate.verify_transactions(items[:1], chain_id=10).invalid[0].field == "chain_id"


def from_json(value: object) -> object:
    if isinstance(value, dict):
        return value if "protocol" in value else {name: from_json(member) for name, member in value.items()}
    if isinstance(value, list):
        return [from_json(entry) for entry in value]
    return bytes.fromhex(value[2:]) if isinstance(value, str) and value.startswith("0x") else value


@pytest.mark.parametrize("name", sorted(name for name in S if name.endswith((".request", ".forgery"))))
def test_every_schemes_example_gets_its_verdict(name: str) -> None:
    scheme, kind = name.split(".")
    verify = getattr(pointgate, "verify_" + scheme.replace("-", "_"))
    report = verify(**{option: from_json(value) for option, value in json.loads(S[name]).items()})
    assert (report.count, report.valid) == (1, kind == "request")
