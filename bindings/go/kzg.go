package pointgate

// #include "pointgate.h"
import "C"

import "fmt"

// A Blob comes with its commitment and proofs.
type Blob struct {
	Blob          []byte
	Commitment    []byte
	Proofs        [][]byte // the one blob proof of EIP-4844, or the 128 cell proofs of EIP-7594
	VersionedHash []byte   // unless it is nil, the hash that the commitment must have
}

// VerifyBlobs verifies blobs under Ethereum's mainnet setup.
func VerifyBlobs(blobs []Blob, o Options) error {
	c := newCall()
	defer c.free()
	items, count := array(c, blobs, func(blob Blob) C.pointgate_blob {
		return C.pointgate_blob{
			blob:           c.bytes(blob.Blob),
			commitment:     c.bytes(blob.Commitment),
			proofs:         c.list(blob.Proofs),
			versioned_hash: c.bytes(blob.VersionedHash),
		}
	})
	return c.err(C.pointgate_verify_blobs(items, count, o.toC(), c.report))
}

// A Wrapper is a network form of blob transactions.
type Wrapper int

const (
	DefaultWrapper Wrapper = iota // Ethereum's, which is CellProofs
	BlobProofs                    // wrapper version 0, of EIP-4844
	CellProofs                    // wrapper version 1, of EIP-7594
)

// TransactionOptions hold a network's own rules. A transaction that breaks one is [NotAllowed].
type TransactionOptions struct {
	MaxBlobs uint // the most blobs in one transaction, or 0 for Ethereum's 6
	Wrapper  Wrapper
	Options
}

// VerifyBlobTransactions verifies the blobs of transactions in their network form, as eth_sendRawTransaction takes
// them. A transaction's signature, chain, nonce and fees are left to the caller.
func VerifyBlobTransactions(transactions [][]byte, o TransactionOptions) error {
	c := newCall()
	defer c.free()
	rules := C.pointgate_transaction_rules{max_blobs: C.size_t(o.MaxBlobs)}
	switch o.Wrapper {
	case DefaultWrapper:
	case BlobProofs:
		rules.wrapper_version = c.bytes([]byte{0}).data
	case CellProofs:
		rules.wrapper_version = c.bytes([]byte{1}).data
	default:
		return fmt.Errorf("pointgate: unknown Wrapper %d", o.Wrapper)
	}
	list := c.list(transactions)
	return c.err(C.pointgate_verify_blob_transactions(list.entries, list.count, &rules, o.toC(), c.report))
}

// A Cell is one of the 128 parts of a blob's extension, with its proof.
type Cell struct {
	Commitment []byte
	Index      uint64 // the cell's column
	Cell       []byte
	Proof      []byte
}

// VerifyCells verifies cells, of any blobs and in any order, under Ethereum's mainnet setup.
func VerifyCells(cells []Cell, o Options) error {
	c := newCall()
	defer c.free()
	items, count := array(c, cells, func(cell Cell) C.pointgate_cell {
		return C.pointgate_cell{
			commitment: c.bytes(cell.Commitment),
			index:      C.uint64_t(cell.Index),
			cell:       c.bytes(cell.Cell),
			proof:      c.bytes(cell.Proof),
		}
	})
	return c.err(C.pointgate_verify_cells(items, count, o.toC(), c.report))
}

// An Opening claims that a committed polynomial has the value Y at the point Z.
type Opening struct {
	Commitment []byte
	Z, Y       []byte // 32 big-endian bytes each
	Proof      []byte
	Input      []byte // in place of the others: the 192 bytes of a call to the point-evaluation precompile
}

// VerifyOpenings verifies openings under Ethereum's mainnet setup.
func VerifyOpenings(openings []Opening, o Options) error {
	c := newCall()
	defer c.free()
	items, count := array(c, openings, func(opening Opening) C.pointgate_opening {
		return C.pointgate_opening{
			commitment: c.bytes(opening.Commitment),
			z:          c.bytes(opening.Z),
			y:          c.bytes(opening.Y),
			proof:      c.bytes(opening.Proof),
			input:      c.bytes(opening.Input),
		}
	})
	return c.err(C.pointgate_verify_openings(items, count, o.toC(), c.report))
}
