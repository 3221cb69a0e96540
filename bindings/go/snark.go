package pointgate

// #include "pointgate.h"
import "C"

import (
	"runtime"
	"unsafe"
)

// A Key is a SNARK's verification key, validated and prepared. Read it once and keep it. It is safe for concurrent
// use, and the garbage collector frees it.
type Key struct {
	// Warnings are doubts about the key, such as a setup that lets anyone forge proofs. They make no proof invalid, so
	// look at them once after reading it.
	Warnings []Warning
	owner    *keyOwner
}

// A keyOwner frees its handle when no copy of the Key is left.
type keyOwner struct{ handle *C.pointgate_key }

// A Warning is a doubt about a key.
type Warning struct {
	Code   string // a fixed name for programs
	Detail string // an explanation for people
}

// KeyOptions say how to read a key. An empty Format or Curve is told from the bytes.
type KeyOptions struct {
	Format         string // "snarkjs" for the text of verification_key.json, "gnark" or "arkworks"
	Curve          string
	CommitmentHash string // the hash that the prover used for gnark's commitments, if not gnark's default
}

// ReadKey reads a key from the contents of its file. It fails if the key has a bad point.
func ReadKey(file []byte, o KeyOptions) (*Key, error) {
	c := newCall()
	defer c.free()
	options := C.pointgate_key_options{
		key_format:      c.text(o.Format),
		curve:           c.text(o.Curve),
		commitment_hash: c.text(o.CommitmentHash),
	}
	handle := C.pointgate_key_read(c.bytes(file), &options, c.report)
	if handle == nil {
		return nil, c.err(C.POINTGATE_ERROR)
	}
	key := &Key{owner: &keyOwner{handle}}
	runtime.SetFinalizer(key.owner, func(owner *keyOwner) { C.pointgate_key_free(owner.handle) })
	report := *c.report
	for _, warning := range unsafe.Slice(report.warnings, report.warning_count) {
		key.Warnings = append(key.Warnings, Warning{C.GoString(warning.code), C.GoString(warning.detail)})
	}
	return key, nil
}

// verify runs a check under the key, which stays alive meanwhile. The library refuses a nil or zero Key.
func (k *Key) verify(check func(*call, *C.pointgate_key) C.pointgate_status) error {
	c := newCall()
	defer c.free()
	owner := &keyOwner{}
	if k != nil && k.owner != nil {
		owner = k.owner
	}
	defer runtime.KeepAlive(owner)
	return c.err(check(c, owner.handle))
}

// A Proof is a Groth16, PLONK or fflonk proof with its public inputs.
type Proof struct {
	Proof  []byte
	Inputs []string // decimal, as big.Int's String gives, or hex after "0x"
}

func (c *call) proof(proof Proof) C.pointgate_proof {
	inputs, count := array(c, proof.Inputs, func(input string) C.pointgate_bytes { return c.bytes([]byte(input)) })
	return C.pointgate_proof{proof: c.bytes(proof.Proof), inputs: C.pointgate_list{entries: inputs, count: count}}
}

// Groth16Options say how the proofs are written.
type Groth16Options struct {
	// Encoding is "evm", "gnark", "arkworks", or "snarkjs" for the text of proof.json. The default is the key's
	// format, and "evm" for a snarkjs key.
	Encoding string
	Options
}

// VerifyGroth16 verifies Groth16 proofs under one key.
func VerifyGroth16(proofs []Proof, key *Key, o Groth16Options) error {
	return key.verify(func(c *call, handle *C.pointgate_key) C.pointgate_status {
		items, count := array(c, proofs, c.proof)
		return C.pointgate_verify_groth16(items, count, handle, c.text(o.Encoding), o.toC(), c.report)
	})
}

// VerifyPlonk verifies snarkjs's PLONK or fflonk proofs, whichever the key is for. Each is the text of proof.json.
func VerifyPlonk(proofs []Proof, key *Key, o Options) error {
	return key.verify(func(c *call, handle *C.pointgate_key) C.pointgate_status {
		items, count := array(c, proofs, c.proof)
		return C.pointgate_verify_plonk(items, count, handle, o.toC(), c.report)
	})
}

// An SP1Proof holds the arguments of verifyProof in SP1's contracts.
type SP1Proof struct {
	Proof        []byte
	ProgramKey   []byte
	PublicValues []byte
}

// SP1Options hold a constant of the release. Never take it from the prover.
type SP1Options struct {
	VKRoot []byte // given for releases from 6.0 on, and nil for earlier ones
	Options
}

// VerifySP1 verifies SP1's Groth16 proofs. The key is read from the release's groth16_vk.bin.
func VerifySP1(proofs []SP1Proof, key *Key, o SP1Options) error {
	return key.verify(func(c *call, handle *C.pointgate_key) C.pointgate_status {
		items, count := array(c, proofs, func(proof SP1Proof) C.pointgate_sp1_proof {
			return C.pointgate_sp1_proof{
				proof:         c.bytes(proof.Proof),
				program_key:   c.bytes(proof.ProgramKey),
				public_values: c.bytes(proof.PublicValues),
			}
		})
		return C.pointgate_verify_sp1(items, count, handle, c.bytes(o.VKRoot), o.toC(), c.report)
	})
}

// A Risc0Receipt is a seal, with the program and the output that it is claimed for.
type Risc0Receipt struct {
	Seal    []byte
	ImageID []byte
	Journal []byte // the output itself, not its hash
}

// Risc0Options hold the constants of the release, which are both required. Never take them from the prover.
type Risc0Options struct {
	ControlRoot    []byte
	BN254ControlID []byte
	Options
}

// VerifyRisc0 verifies RISC Zero's Groth16 receipts.
func VerifyRisc0(receipts []Risc0Receipt, key *Key, o Risc0Options) error {
	return key.verify(func(c *call, handle *C.pointgate_key) C.pointgate_status {
		items, count := array(c, receipts, func(receipt Risc0Receipt) C.pointgate_risc0_receipt {
			return C.pointgate_risc0_receipt{
				seal:     c.bytes(receipt.Seal),
				image_id: c.bytes(receipt.ImageID),
				journal:  c.bytes(receipt.Journal),
			}
		})
		root := c.bytes(o.ControlRoot)
		controlID := c.bytes(o.BN254ControlID)
		return C.pointgate_verify_risc0(items, count, handle, root, controlID, o.toC(), c.report)
	})
}
