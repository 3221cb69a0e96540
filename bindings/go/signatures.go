package pointgate

// #include "pointgate.h"
import "C"

// A Signed is a BLS signature or an aggregate, with either PublicKey or PublicKeys, and either Message or Messages.
type Signed struct {
	Signature  []byte
	PublicKey  []byte
	PublicKeys [][]byte
	Message    []byte   // what every key signed; without Messages, nil is the empty message
	Messages   [][]byte // what each key signed
}

// SignatureOptions name the ciphersuite, which by default is Ethereum's.
type SignatureOptions struct {
	Suite string // "ethereum", "min-pk" or "min-sig"
	DST   string // the domain separation tag, which the last two need
	// AssumePossession lets several keys sign one message although DST does not say POP. Set it only if you know that
	// every signer holds the secret of their key.
	AssumePossession bool
	Options
}

// VerifySignatures verifies BLS signatures on BLS12-381: single ones and aggregates, in any mixture.
func VerifySignatures(signatures []Signed, o SignatureOptions) error {
	c := newCall()
	defer c.free()
	items, count := array(c, signatures, func(signed Signed) C.pointgate_signed {
		if signed.Message == nil && len(signed.Messages) == 0 {
			signed.Message = []byte{}
		}
		return C.pointgate_signed{
			signature:   c.bytes(signed.Signature),
			public_key:  c.bytes(signed.PublicKey),
			public_keys: c.list(signed.PublicKeys),
			message:     c.bytes(signed.Message),
			messages:    c.list(signed.Messages),
		}
	})
	suite := C.pointgate_suite{name: c.text(o.Suite), dst: c.text(o.DST), assume_possession: C.bool(o.AssumePossession)}
	return c.err(C.pointgate_verify_signatures(items, count, &suite, o.toC(), c.report))
}
