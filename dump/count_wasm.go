package dump

import "bytes"

// countLines goes a word at a time, since bytes.Count has no fast form in WebAssembly.
func countLines(data []byte) int64 {
	count := 0
	for ; len(data) >= 8; data = data[8:] {
		count += countBytes(equalBytes(load(data, 0), '\n'))
	}
	return int64(count + bytes.Count(data, []byte{'\n'}))
}
