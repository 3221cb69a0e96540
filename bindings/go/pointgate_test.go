package pointgate

import (
	"bytes"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
)

var g1 = PointOptions{Curve: "bls12-381", Group: "g1"}

// samples returns a reader of the files that `cargo run -p pointgate-bindings --example samples FOLDER` writes.
func samples(t *testing.T) func(string) []byte {
	folder := os.Getenv("POINTGATE_SAMPLES")
	if folder == "" {
		t.Fatal("set POINTGATE_SAMPLES to the folder of samples, or run .ci/bindings")
	}
	return func(name string) []byte {
		file, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
}

func readKey(t *testing.T, name string, o KeyOptions) *Key {
	t.Helper()
	key, err := ReadKey(samples(t)(name), o)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

// names checks that err names exactly these items. With none, err must be nil.
func names(t *testing.T, err error, want ...InvalidItem) {
	t.Helper()
	var invalid *InvalidError
	switch {
	case err == nil && len(want) == 0:
	case !errors.As(err, &invalid):
		t.Errorf("got %v, want %v", err, want)
	default:
		for i := range invalid.Items {
			invalid.Items[i].Hint = ""
		}
		if !reflect.DeepEqual(invalid.Items, want) {
			t.Errorf("got %v, want %v", invalid.Items, want)
		}
	}
}

func hasNoVerdict(t *testing.T, err error, cause string) {
	t.Helper()
	var invalid *InvalidError
	if err == nil || errors.As(err, &invalid) || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want an error about %q", err, cause)
	}
}

func isFalse(index int) InvalidItem { return InvalidItem{Index: index, Reason: EquationFalse} }

func at(index int, reason Reason, field string) InvalidItem {
	return InvalidItem{Index: index, Reason: reason, Field: field}
}

func TestPoints(t *testing.T) {
	s := samples(t)
	points := [][]byte{s("g1"), s("order_three"), s("identity")}
	outsider := InvalidItem{Index: 1, Reason: NotInSubgroup}
	names(t, Validate(nil, g1))
	names(t, Validate(append(points, nil), g1), outsider, InvalidItem{Index: 3, Reason: BadLength})
	names(t, ValidatePacked(nil, g1))
	names(t, ValidatePacked(bytes.Join(points, nil), g1), outsider)
	names(t, Validate(points, PointOptions{Curve: "bls12-381", Group: "g1", SkipSubgroup: true, RejectIdentity: true}),
		InvalidItem{Index: 2, Reason: Identity})

	converted, err := Convert(points, "raw", g1)
	names(t, err, outsider)
	if converted[1] != nil || !bytes.Equal(converted[2], make([]byte, 96)) {
		t.Errorf("converted to %x", converted)
	}
	names(t, Validate(converted[:1], PointOptions{Curve: "bls12-381", Group: "g1", Encoding: "raw"}))
}

func TestManyPointsSpanManyBlocks(t *testing.T) {
	s := samples(t)
	points := make([][]byte, 3000)
	member := s("g1")
	for i := range points {
		points[i] = member
	}
	points[2999] = s("order_three")
	names(t, Validate(points, g1), InvalidItem{Index: 2999, Reason: NotInSubgroup})
}

func TestEquations(t *testing.T) {
	s := samples(t)
	holds := []Pair{{s("g1"), s("g2")}, {s("minus_g1"), s("g2")}}
	equations := []Equation{
		{Pairs: holds},
		{Pairs: holds[:1]},
		{Input: bytes.Join([][]byte{s("g1"), s("g2"), s("minus_g1"), s("g2")}, nil)},
		{Pairs: []Pair{holds[0], {s("g1"), nil}}},
		{Pairs: []Pair{{s("identity"), s("g2")}}},
	}
	names(t, PairingCheck(equations, EquationOptions{Curve: "bls12-381", RejectIdentity: true}),
		isFalse(1), at(3, BadLength, "pairs[1].g2"), at(4, Identity, "pairs[0].g1"))
	// The precompile refuses empty call data.
	names(t, PairingCheck([]Equation{{}, {Pairs: []Pair{}}}, EquationOptions{Curve: "bls12-381", Encoding: "evm"}),
		InvalidItem{Index: 0, Reason: BadLength})
}

func TestBlobsCellsAndOpenings(t *testing.T) {
	s := samples(t)
	blob := func(proof string, hash []byte) Blob {
		return Blob{s("blob"), s("commitment"), [][]byte{s(proof)}, hash}
	}
	blobs := []Blob{blob("blob_proof", nil), blob("blob_proof", s("versioned_hash")), blob("g1", nil),
		blob("blob_proof", s("root")), {}}
	names(t, VerifyBlobs(blobs, Options{}),
		isFalse(2), at(3, HashMismatch, "versioned_hash"), at(4, BadLength, "blob"))

	cell := func(index uint64) Cell { return Cell{s("cell_commitment"), index, s("cell_3"), s("cell_3_proof")} }
	names(t, VerifyCells([]Cell{cell(3), cell(4), cell(128)}, Options{}), isFalse(1), at(2, BadIndex, "index"))

	openings := []Opening{
		{Commitment: s("g1"), Z: s("z"), Y: s("y"), Proof: s("identity")},
		{Commitment: s("g1"), Z: s("y"), Y: s("z"), Proof: s("identity")},
		{Input: s("point_evaluation")},
	}
	names(t, VerifyOpenings(openings, Options{}), isFalse(1))
}

func TestAnotherKZGSetup(t *testing.T) {
	s := samples(t)
	setup, err := ReadKZGSetup(s("other_setup"))
	if err != nil {
		t.Fatal(err)
	}
	openings := []Opening{{Commitment: s("other_commitment"), Z: s("z"), Y: s("z"), Proof: s("g1")}}
	names(t, VerifyOpenings(openings, Options{KZGSetup: setup}))
	names(t, VerifyOpenings(openings, Options{}), isFalse(0))
}

func TestTransactions(t *testing.T) {
	s := samples(t)
	names(t, VerifyBlobTransactions([][]byte{s("transaction"), s("forged_transaction")}, TransactionOptions{}), isFalse(1))
	for _, c := range []struct {
		rules   TransactionOptions
		refused int
	}{
		{TransactionOptions{MaxBlobs: 5}, 0},
		{TransactionOptions{Wrapper: CellProofs, MaxBlobs: 1}, 0},
	} {
		err := VerifyBlobTransactions([][]byte{s("transaction"), s("small_transaction")}, c.rules)
		var invalid *InvalidError
		if !errors.As(err, &invalid) || len(invalid.Items) != 1 ||
			invalid.Items[0].Index != c.refused || invalid.Items[0].Reason != NotAllowed {
			t.Errorf("under %+v: %v", c.rules, err)
		}
	}
}

func TestSignatures(t *testing.T) {
	s := samples(t)
	signatures := []Signed{
		{Signature: s("signature"), PublicKey: s("public_key"), Message: s("message")},
		{Signature: s("signature"), PublicKeys: [][]byte{s("public_key")}, Messages: [][]byte{s("message")}},
		{Signature: s("signature_of_nothing"), PublicKey: s("public_key")},
		{Signature: s("signature"), PublicKey: s("public_key")},
		{},
	}
	names(t, VerifySignatures(signatures, SignatureOptions{}), isFalse(3), at(4, BadCount, "public_key"))

	keys := [][]byte{s("min_sig_key"), s("min_sig_key")}
	twice := []Signed{{Signature: s("min_sig_signed_twice"), PublicKeys: keys, Message: s("message")}}
	suite := SignatureOptions{Suite: "min-sig", DST: "TAG"}
	names(t, VerifySignatures(twice, suite), at(0, NotAllowed, "public_keys"))
	suite.AssumePossession = true
	names(t, VerifySignatures(twice, suite))

	file := `{"keys": ["` + hex.EncodeToString(s("public_key")) + `"], "weights": ["7"]}`
	committee, err := ReadKey([]byte(file), KeyOptions{Kind: "key_set"})
	if err != nil {
		t.Fatal(err)
	}
	vote := []Signed{{Signature: s("signature"), Signers: []byte{1}, Message: s("message")}}
	results, err := VerifySignaturesByResults(vote, committee, SignatureOptions{})
	if err != nil || results[0].SignedWeight != "7" {
		t.Errorf("got %v and %v", results, err)
	}
}

func TestSnarks(t *testing.T) {
	s := samples(t)
	proofs := func(name string) []Proof {
		return []Proof{{s(name), []string{"33"}}, {s(name), []string{"0x22"}}, {s(name), []string{"33\x00"}}}
	}
	want := []InvalidItem{isFalse(1), at(2, BadEncoding, "inputs[0]")}
	key := readKey(t, "groth16_key", KeyOptions{})
	names(t, VerifyGroth16(proofs("groth16_evm"), key, Groth16Options{}), want...)
	names(t, VerifyGroth16(proofs("groth16_json"), key, Groth16Options{Encoding: "snarkjs"}), want...)
	key = readKey(t, "gnark_keccak_key", KeyOptions{Format: "gnark", Curve: "bn254", CommitmentHash: "keccak256"})
	names(t, VerifyGroth16(proofs("gnark_keccak_proof"), key, Groth16Options{}), want...)
	names(t, VerifyPlonk(proofs("plonk_json"), readKey(t, "plonk_key", KeyOptions{}), PlonkOptions{}), want...)

	key = readKey(t, "weak_key", KeyOptions{})
	hasNoVerdict(t, VerifyGroth16(nil, key, Groth16Options{}), "gamma_equals_delta")
	var met []Warning
	waived := Options{Allow: []string{"gamma_equals_delta"}, OnWarning: func(w Warning) { met = append(met, w) }}
	names(t, VerifyGroth16(nil, key, Groth16Options{Options: waived}))
	if len(met) != 1 || met[0].Code != "gamma_equals_delta" || !reflect.DeepEqual(met, key.Warnings) {
		t.Errorf("warnings: %v and %v", met, key.Warnings)
	}
}

func TestZkVMs(t *testing.T) {
	s := samples(t)
	key := readKey(t, "zkvm_key", KeyOptions{})
	proof := SP1Proof{Proof: s("sp1_proof"), ProgramKey: s("program"), PublicValues: s("output")}
	proofs := []SP1Proof{proof, proof}
	proofs[1].PublicValues = nil
	names(t, VerifySP1(proofs, key, SP1Options{VKRoot: s("root")}), isFalse(1))
	receipt := Risc0Receipt{Seal: s("seal"), ImageID: s("program"), Journal: s("output")}
	receipts := []Risc0Receipt{receipt, receipt}
	receipts[1].Journal = []byte{}
	names(t, VerifyRisc0(receipts, key, Risc0Options{ControlRoot: s("root"), BN254ControlID: s("control_id")}), isFalse(1))
}

func TestABadOptionGivesNoVerdict(t *testing.T) {
	hasNoVerdict(t, Validate(nil, PointOptions{Curve: "bn255", Group: "g1"}), `unknown curve "bn255"`)
	hasNoVerdict(t, Validate(nil, PointOptions{Curve: "bn254\x00x", Group: "g1"}), "curve")
	hasNoVerdict(t, Validate(nil, PointOptions{Curve: "bn254", Group: "g1", Method: "tate"}), "tate")
	hasNoVerdict(t, ValidatePacked(make([]byte, 49), g1), "1 left over")
	hasNoVerdict(t, PairingCheck(nil, EquationOptions{Curve: "bn254", Algorithm: "elliptic-net"}), "elliptic-net")
	hasNoVerdict(t, VerifyCells(nil, Options{SoundnessBits: 257}), "soundness_bits")
	hasNoVerdict(t, VerifyBlobTransactions(nil, TransactionOptions{Wrapper: 257}), "wrapper_version")
	hasNoVerdict(t, VerifyPlonk(nil, nil, PlonkOptions{}), "key")
	hasNoVerdict(t, VerifyPlonk(nil, &Key{}, PlonkOptions{}), "key")
	hasNoVerdict(t, SetThreads(-1), "threads")
	_, err := ReadKey(samples(t)("groth16_key"), KeyOptions{Format: "gnark"})
	hasNoVerdict(t, err, "gnark")
}

func TestGoroutinesShareACopiedKeyWhileTheCollectorRuns(t *testing.T) {
	key := *readKey(t, "groth16_key", KeyOptions{})
	proof := samples(t)("groth16_evm")
	var group sync.WaitGroup
	for i := 0; i < 100; i++ {
		group.Add(1)
		go func() {
			defer group.Done()
			runtime.GC()
			proofs := []Proof{{proof, []string{"33"}}, {proof, []string{"34"}}}
			names(t, VerifyGroth16(proofs, &key, Groth16Options{}), isFalse(1))
		}()
	}
	group.Wait()
}

func TestAResultIsThereForEachValidItem(t *testing.T) {
	sample := samples(t)
	signed := sample("signed")
	items := []TransactionItem{{Transaction: signed}, {Transaction: signed, Sender: make([]byte, 20)}}
	results, err := VerifyTransactionsResults(items, ChainOptions{ChainID: 1})
	names(t, err, InvalidItem{Index: 1, Reason: EquationFalse, Field: "sender"})
	if len(results) != 2 || !bytes.Equal(results[0].Sender, sample("sender")) || results[1] != nil {
		t.Fatalf("got %v", results)
	}
	known := []TransactionItem{{Transaction: signed, PublicKey: results[0].PublicKey}}
	names(t, VerifyTransactions(known, ChainOptions{ChainID: 1}))
	hasNoVerdict(t, VerifyTransactions(known, ChainOptions{}), "chain_id")
}
