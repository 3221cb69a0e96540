package pointgate

import "fmt"

// A Reason says why an item is invalid. [EquationFalse] means well formed but false. Later versions may add more.
type Reason string

// A Warning is a fault that Allow waived, a fault of a [Key], or a harmless remark.
type Warning struct {
	Code   string // a fixed name for programs
	Detail string // an explanation for people
}

// An InvalidItem is the verdict on one malformed or false item.
type InvalidItem struct {
	Index  int // its place in the input
	Reason Reason
	Field  string // where in the item the fault is, such as "proofs[17]" or "pairs[0].g2"; may be empty
	Hint   string // a likely cause, for people; may be empty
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
