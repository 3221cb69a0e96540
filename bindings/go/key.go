package pointgate

// #include "pointgate.h"
import "C"

import "runtime"

// A Key is validated and prepared. Read it once and keep it. It is safe for concurrent use, and the garbage collector
// frees it.
type Key struct {
	// Warnings are the key's faults, such as a setup that lets anyone forge proofs. A check under the key has no verdict
	// unless its Allow has the code of each.
	Warnings []Warning
	owner    *keyOwner
}

// A keyOwner frees its handle when no copy of the Key is left.
type keyOwner struct{ handle *C.pointgate_key }

// KeyOptions say how to read a key. An empty Format or Curve is told from the bytes.
type KeyOptions struct {
	Format         string // "snarkjs" for the text of verification_key.json, "gnark" or "arkworks"
	Curve          string
	CommitmentHash string // the hash that the prover used for gnark's commitments, if not gnark's default
	Kind           string // empty for a SNARK's key; the check that takes another kind names it
}

// ReadKey reads a key from the contents of its file. It fails if the key has a bad point.
func ReadKey(file []byte, o KeyOptions) (*Key, error) {
	c := newCall()
	defer c.free()
	options := C.pointgate_key_options{
		key_format:      c.text(o.Format),
		curve:           c.text(o.Curve),
		commitment_hash: c.text(o.CommitmentHash),
		kind:            c.text(o.Kind),
	}
	handle := C.pointgate_key_read(c.bytes(file), &options, c.report)
	if handle == nil {
		return nil, c.err(C.POINTGATE_ERROR)
	}
	key := &Key{Warnings: c.warnings(), owner: &keyOwner{handle}}
	runtime.SetFinalizer(key.owner, func(owner *keyOwner) { C.pointgate_key_free(owner.handle) })
	return key, nil
}

// key returns the handle, which stays alive until the call is freed. A nil or zero Key is no key.
func (c *call) key(key *Key) *C.pointgate_key {
	if key == nil || key.owner == nil {
		return nil
	}
	c.keyOwner = key.owner
	return key.owner.handle
}

// A KZGSetup takes the place of Ethereum's mainnet setup, in [Options]. Its memory stays until the process ends, so
// read it once and keep it.
type KZGSetup struct{ handle *C.pointgate_kzg_setup }

// ReadKZGSetup reads a setup from the contents of a file, in any form that `pointgate check` reads.
func ReadKZGSetup(file []byte) (*KZGSetup, error) {
	c := newCall()
	defer c.free()
	handle := C.pointgate_kzg_setup_read(c.bytes(file), c.report)
	if handle == nil {
		return nil, c.err(C.POINTGATE_ERROR)
	}
	return &KZGSetup{handle}, nil
}
