package profile

import (
	"encoding/binary"
	"unsafe"
)

// For a key of a few words, a call of copy or of == costs more than the work, above all in WebAssembly.
// These are inlined, and check no bounds.

func wordAt(p unsafe.Pointer, offset uintptr) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(p, offset))[:])
}

func halfWordAt(p unsafe.Pointer, offset uintptr) uint32 {
	return binary.LittleEndian.Uint32((*[4]byte)(unsafe.Add(p, offset))[:])
}

func byteAt(p unsafe.Pointer, offset uintptr) uint64 { return uint64(*(*byte)(unsafe.Add(p, offset))) }

// copyWords copies the whole words of from to a slice that is at least as long.
func copyWords(to, from []byte) {
	t, f := unsafe.Pointer(unsafe.SliceData(to)), unsafe.Pointer(unsafe.SliceData(from))
	for at := 0; at+8 <= len(from); at += 8 {
		*(*uint64)(unsafe.Add(t, at)) = *(*uint64)(unsafe.Add(f, at))
	}
}

// sameWords compares the whole words of b with those of a slice that is at least as long.
func sameWords(a, b []byte) bool {
	x, y := unsafe.Pointer(unsafe.SliceData(a)), unsafe.Pointer(unsafe.SliceData(b))
	for at := 0; at+8 <= len(b); at += 8 {
		if *(*uint64)(unsafe.Add(x, at)) != *(*uint64)(unsafe.Add(y, at)) {
			return false
		}
	}
	return true
}
