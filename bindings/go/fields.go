package pointgate

// #include "pointgate.h"
import "C"

// The few fields that have another form in Go than in the registry of schemes.

// A Wrapper is a network form of blob transactions.
type Wrapper int

const (
	DefaultWrapper Wrapper = iota // Ethereum's, which is CellProofs
	BlobProofs                    // wrapper version 0, of EIP-4844
	CellProofs                    // wrapper version 1, of EIP-7594
)

func (c *call) wrapper(wrapper Wrapper) *C.uint8_t {
	switch wrapper {
	case DefaultWrapper:
		return nil
	case BlobProofs, CellProofs:
		return c.bytes([]byte{byte(wrapper - BlobProofs)}).data
	default:
		// The library refuses it.
		return c.bytes([]byte{0xff}).data
	}
}

// message makes nil the empty message, unless the item has a list of them.
func (c *call) message(signed Signed) C.pointgate_bytes {
	if signed.Message == nil && len(signed.Messages) == 0 {
		return c.bytes([]byte{})
	}
	return c.bytes(signed.Message)
}
