// Package pointgate validates batches of elliptic-curve points, pairing equations and proofs, and names every bad one.
//
// Every check returns nil only if all its items are valid. If one is malformed or false, the error is an
// [*InvalidError], which names it. Any other error means that there is no verdict, as after a bad option.
//
// Names of curves, encodings, reasons and fields are those of pointgate's REST API. The zero value of each option is
// its default. All functions are safe for concurrent use, and none keeps a reference to its arguments. Everything runs
// in variable time: pass public data only.
//
// The package links the static C library. A release has it in this folder; in a checkout,
// `cargo build --release -p pointgate-c` makes it. To take it from another folder, set CGO_LDFLAGS=-L/that/folder.
package pointgate

/*
#cgo CFLAGS: -I${SRCDIR}/../c/include
#cgo LDFLAGS: -L${SRCDIR} -L${SRCDIR}/../../target/release
#cgo linux LDFLAGS: -l:libpointgate.a -lm -ldl -lpthread
#cgo !linux LDFLAGS: -lpointgate
#include "pointgate.h"
*/
import "C"

import (
	"fmt"
	"strings"
)

// Options are the options of every check.
type Options struct {
	// SoundnessBits is from 1 to 256, or 0 for 128. Any one bad item is reported valid with probability at most
	// 2^-SoundnessBits.
	SoundnessBits uint32
	// StopEarly lets a check stop at the first invalid item that it finds, without naming the others.
	StopEarly bool
	// Allow has the codes of faults to waive.
	Allow []string
	// OnWarning, if set, is told each fault that Allow waived and each harmless remark, before the check returns.
	OnWarning func(Warning)
	// KZGSetup, if set, takes the place of Ethereum's mainnet setup.
	KZGSetup *KZGSetup
}

func (c *call) options(o Options) *C.pointgate_options {
	c.onWarning = o.OnWarning
	options := &C.pointgate_options{
		soundness_bits: C.uint32_t(o.SoundnessBits),
		stop_early:     C.bool(o.StopEarly),
		allow:          c.text(strings.Join(o.Allow, ",")),
	}
	if o.KZGSetup != nil {
		options.kzg_setup = o.KZGSetup.handle
	}
	return options
}

// SetThreads makes later checks share n threads, up to 1024. The default, 0, means one for each core. These threads
// are the library's own, and GOMAXPROCS does not limit them.
func SetThreads(n int) error {
	if !C.pointgate_set_threads(C.size_t(n)) {
		return fmt.Errorf("pointgate: threads must be from 0 to 1024, not %d", n)
	}
	return nil
}

// Version returns the version of the linked library.
func Version() string {
	return C.GoString(C.pointgate_version())
}
