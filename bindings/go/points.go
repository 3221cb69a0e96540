package pointgate

// #include "pointgate.h"
import "C"

import "unsafe"

// PointOptions say what the points are. Curve and Group are required.
type PointOptions struct {
	Curve          string // such as "bls12-381", "bn254" or "ed25519"
	Group          string // "g1", "g2" or "gt"
	Encoding       string
	Method         string
	RejectIdentity bool // set it for public keys and setups
	SkipSubgroup   bool // test only the curve equation, so that points outside the subgroup are valid
	Options
}

func (c *call) pointOptions(o PointOptions, outputEncoding string) *C.pointgate_point_options {
	return &C.pointgate_point_options{
		curve:           c.text(o.Curve),
		group:           c.text(o.Group),
		encoding:        c.text(o.Encoding),
		output_encoding: c.text(outputEncoding),
		method:          c.text(o.Method),
		reject_identity: C.bool(o.RejectIdentity),
		skip_subgroup:   C.bool(o.SkipSubgroup),
	}
}

// Validate checks that each point is canonically encoded, on its curve and in the subgroup.
func Validate(points [][]byte, o PointOptions) error {
	_, err := Convert(points, "", o)
	return err
}

// ValidatePacked is like [Validate], for points that lie back to back. Leftover bytes are an error with no verdict.
func ValidatePacked(packed []byte, o PointOptions) error {
	c := newCall()
	defer c.free()
	// A pointer that is itself an argument may point to Go's memory, so these bytes need no copy.
	shared := C.pointgate_bytes{length: C.size_t(len(packed))}
	if len(packed) > 0 {
		shared.data = (*C.uint8_t)(&packed[0])
	}
	return c.err(C.pointgate_validate_packed(shared, c.pointOptions(o, ""), c.options(o.Options), c.report))
}

// Convert is like [Validate], and also returns the points in outputEncoding. With an [*InvalidError] it still returns
// the valid ones, and nil for each of the others.
func Convert(points [][]byte, outputEncoding string, o PointOptions) ([][]byte, error) {
	c := newCall()
	defer c.free()
	list := c.list(points)
	err := c.err(C.pointgate_validate(list.entries, list.count, c.pointOptions(o, outputEncoding), c.options(o.Options), c.report))
	report := *c.report
	if report.points == nil {
		return nil, err
	}
	converted := make([][]byte, report.count)
	for i, point := range unsafe.Slice(report.points, report.count) {
		if point.data != nil {
			converted[i] = C.GoBytes(unsafe.Pointer(point.data), C.int(point.length))
		}
	}
	return converted, err
}

// A Pair holds the arguments of one pairing.
type Pair struct{ G1, G2 []byte }

// An Equation claims that a product of pairings is 1.
type Equation struct {
	Pairs []Pair
	// Input is read where Pairs is nil. It holds the pairs back to back: with the encoding "evm", that is the
	// precompile's call data.
	Input []byte
}

// EquationOptions say what the equations are. Curve is required.
type EquationOptions struct {
	Curve          string
	Encoding       string
	Algorithm      string
	RejectIdentity bool // whether an equation that has the identity among its points is invalid
	Options
}

// PairingCheck validates the points of each equation, and checks that it holds.
func PairingCheck(equations []Equation, o EquationOptions) error {
	c := newCall()
	defer c.free()
	items, count := array(c, equations, func(equation Equation) C.pointgate_equation {
		pairs, pairCount := array(c, equation.Pairs, func(pair Pair) C.pointgate_pair {
			return C.pointgate_pair{g1: c.bytes(pair.G1), g2: c.bytes(pair.G2)}
		})
		return C.pointgate_equation{pairs: pairs, pair_count: pairCount, input: c.bytes(equation.Input)}
	})
	options := C.pointgate_equation_options{
		curve:           c.text(o.Curve),
		encoding:        c.text(o.Encoding),
		algorithm:       c.text(o.Algorithm),
		reject_identity: C.bool(o.RejectIdentity),
	}
	return c.err(C.pointgate_pairing_check(items, count, &options, c.options(o.Options), c.report))
}
