// Package unpack decompresses archives.
//
// Under the build tag borrowunpack it links no decompressor and borrows them from another WebAssembly module,
// which the static site then fetches only for a compressed file.
package unpack

// A Format is a kind of compression, named as people know it.
type Format string

// The formats.
const (
	Gzip Format = "gzip"
	Zstd Format = "zstd"
)
