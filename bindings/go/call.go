package pointgate

// #include <stdlib.h>
// #include "pointgate.h"
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"unsafe"
)

// A call holds the C memory of one call into the library: its arguments and its report. The arguments are copies,
// because cgo lets no Go pointer be stored where C can see it.
type call struct {
	blocks    []unsafe.Pointer
	unused    []byte // the rest of the last block
	report    **C.pointgate_report
	keyOwner  *keyOwner
	onWarning func(Warning)
}

func newCall() *call {
	c := new(call)
	c.report = (**C.pointgate_report)(c.allocate(int(unsafe.Sizeof(*c.report))))
	return c
}

func (c *call) free() {
	C.pointgate_report_free(*c.report)
	for _, block := range c.blocks {
		C.free(block)
	}
	runtime.KeepAlive(c.keyOwner)
}

// allocate returns zeroed memory that is aligned for any argument, and never nil.
func (c *call) allocate(size int) unsafe.Pointer {
	const alignment, blockSize = 8, 32 << 10
	size = (size/alignment + 1) * alignment
	if size > len(c.unused) {
		length := blockSize
		if size > length {
			length = size
		}
		block := C.calloc(C.size_t(length), 1)
		if block == nil {
			panic("pointgate: out of memory")
		}
		c.blocks = append(c.blocks, block)
		c.unused = unsafe.Slice((*byte)(block), length)
	}
	start := unsafe.Pointer(&c.unused[0])
	c.unused = c.unused[size:]
	return start
}

// array returns a C array of the converted values, and its length. For a nil slice the array is NULL.
func array[T, U any](c *call, values []T, convert func(T) U) (*U, C.size_t) {
	if values == nil {
		return nil, 0
	}
	var start *U
	start = (*U)(c.allocate(len(values) * int(unsafe.Sizeof(*start))))
	converted := unsafe.Slice(start, len(values))
	for i, value := range values {
		converted[i] = convert(value)
	}
	return start, C.size_t(len(values))
}

// bytes returns a copy. For a nil slice that is NULL, which means "not given".
func (c *call) bytes(value []byte) C.pointgate_bytes {
	if value == nil {
		return C.pointgate_bytes{}
	}
	data := c.allocate(len(value))
	copy(unsafe.Slice((*byte)(data), len(value)), value)
	return C.pointgate_bytes{data: (*C.uint8_t)(data), length: C.size_t(len(value))}
}

func (c *call) list(values [][]byte) C.pointgate_list {
	entries, count := array(c, values, c.bytes)
	return C.pointgate_list{entries: entries, count: count}
}

func (c *call) texts(values []string) C.pointgate_list {
	entries, count := array(c, values, func(value string) C.pointgate_bytes { return c.bytes([]byte(value)) })
	return C.pointgate_list{entries: entries, count: count}
}

func (c *call) numbers(values []uint64) C.pointgate_numbers {
	entries, count := array(c, values, func(value uint64) C.uint64_t { return C.uint64_t(value) })
	return C.pointgate_numbers{entries: entries, count: count}
}

// text returns a C string, or NULL for the empty one. A zero byte would end it early, so that becomes a byte which
// the library refuses as not UTF-8.
func (c *call) text(value string) C.pointgate_text {
	if value == "" {
		return nil
	}
	terminated := []byte(strings.ReplaceAll(value, "\x00", "\xff") + "\x00")
	return C.pointgate_text(unsafe.Pointer(c.bytes(terminated).data))
}

// err returns what a check returns, for the status of this call.
func (c *call) err(status C.pointgate_status) error {
	report := *c.report
	if c.onWarning != nil {
		for _, warning := range c.warnings() {
			c.onWarning(warning)
		}
	}
	switch status {
	case C.POINTGATE_VALID:
		return nil
	case C.POINTGATE_INVALID:
		items := make([]InvalidItem, report.invalid_count)
		for i, entry := range unsafe.Slice(report.invalid, report.invalid_count) {
			items[i] = InvalidItem{
				int(entry.index), Reason(C.GoString(entry.reason)), C.GoString(entry.field), C.GoString(entry.hint),
			}
			if entry.group != nil {
				items[i].Field = fmt.Sprintf("pairs[%d].%s", entry.pair, C.GoString(entry.group))
			}
		}
		return &InvalidError{items}
	default:
		return errors.New("pointgate: " + C.GoString(report.error))
	}
}

func (c *call) warnings() (warnings []Warning) {
	report := *c.report
	for _, warning := range unsafe.Slice(report.warnings, report.warning_count) {
		warnings = append(warnings, Warning{C.GoString(warning.code), C.GoString(warning.detail)})
	}
	return
}

// results returns what read gives for each item of the report.
func results[T any](c *call, read func(*C.pointgate_report, C.size_t) *T) []*T {
	all := make([]*T, (*c.report).count)
	for i := range all {
		all[i] = read(*c.report, C.size_t(i))
	}
	return all
}

// goBytes returns a copy, or nil for NULL.
func goBytes(value C.pointgate_bytes) []byte {
	if value.data == nil {
		return nil
	}
	return C.GoBytes(unsafe.Pointer(value.data), C.int(value.length))
}

func goText(value C.pointgate_text) string {
	return C.GoString((*C.char)(value))
}

func goList(list C.pointgate_list) (values [][]byte) {
	for _, entry := range unsafe.Slice(list.entries, list.count) {
		values = append(values, goBytes(entry))
	}
	return
}
