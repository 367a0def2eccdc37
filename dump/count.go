//go:build !wasm

package dump

import "bytes"

func countLines(data []byte) int64 { return int64(bytes.Count(data, []byte{'\n'})) }
