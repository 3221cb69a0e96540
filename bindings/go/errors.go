package pointgate

import "fmt"

// A Reason says why an item is invalid. Later versions may add more.
type Reason string

// EquationFalse means that an item is well formed but false.
const EquationFalse Reason = "equation_false"

// These reasons mean that an item is malformed.
const (
	BadLength            Reason = "bad_length"
	BadFlags             Reason = "bad_flags"
	BadInfinity          Reason = "bad_infinity"
	CoordinateOutOfRange Reason = "coordinate_out_of_range"
	NotOnCurve           Reason = "not_on_curve"
	NotInSubgroup        Reason = "not_in_subgroup"
	Identity             Reason = "identity"
	ScalarOutOfRange     Reason = "scalar_out_of_range"
	BadCount             Reason = "bad_count"
	BadIndex             Reason = "bad_index"
	BadEncoding          Reason = "bad_encoding"
	HashMismatch         Reason = "hash_mismatch"
	NotAllowed           Reason = "not_allowed"
)

// An InvalidItem is the verdict on one malformed or false item.
type InvalidItem struct {
	Index  int // its place in the input
	Reason Reason
	Field  string // where in the item the fault is, such as "proofs[17]" or "pairs[0].g2"; may be empty
}

func (i InvalidItem) String() string {
	if i.Field == "" {
		return fmt.Sprintf("item %d: %s", i.Index, i.Reason)
	}
	return fmt.Sprintf("item %d: %s in %s", i.Index, i.Reason, i.Field)
}

// An InvalidError names the invalid items of a check. Unless StopEarly was set, all the others are valid.
type InvalidError struct {
	Items []InvalidItem // at least one, in index order
}

func (e *InvalidError) Error() string {
	switch len(e.Items) {
	case 0:
		return "pointgate: invalid items"
	case 1:
		return fmt.Sprintf("pointgate: invalid %v", e.Items[0])
	default:
		return fmt.Sprintf("pointgate: invalid %v, and %d more", e.Items[0], len(e.Items)-1)
	}
}
