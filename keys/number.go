package keys

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
)

func bigEndianEncoder(size int) func(dst, text []byte) ([]byte, bool) {
	return func(dst, text []byte) ([]byte, bool) {
		n, err := strconv.ParseInt(string(text), 10, 8*size)
		var word [8]byte
		binary.BigEndian.PutUint64(word[:], uint64(n))
		return append(dst, word[8-size:]...), err == nil
	}
}

func bigEndianDecoder(size int) func(key []byte) (string, bool) {
	return func(key []byte) (string, bool) {
		var word [8]byte
		copy(word[:], key)
		n := int64(binary.BigEndian.Uint64(word[:])) >> (64 - 8*size)
		return strconv.FormatInt(n, 10), len(key) == size
	}
}

// zigzagEncoder writes Avro's integers, which are the same as Go's signed varints.
func zigzagEncoder(bits int) func(dst, text []byte) ([]byte, bool) {
	return func(dst, text []byte) ([]byte, bool) {
		n, err := strconv.ParseInt(string(text), 10, bits)
		return binary.AppendVarint(dst, n), err == nil
	}
}

func readZigzag(key []byte) (string, bool) {
	n, size := binary.Varint(key)
	return strconv.FormatInt(n, 10), size > 0 && size == len(key)
}

// Java has one NaN of each width, and Go's has other bits.
const (
	javaFloatNaN  = 0x7fc00000
	javaDoubleNaN = 0x7ff8000000000000
)

// parseFloat refuses the digit separators that Go allows and Java does not.
func parseFloat(text []byte, bits int) (float64, bool) {
	f, err := strconv.ParseFloat(string(text), bits)
	return f, err == nil && !bytes.ContainsRune(text, '_')
}

func appendFloat(dst, text []byte) ([]byte, bool) {
	f, ok := parseFloat(text, 32)
	if math.IsNaN(f) {
		return binary.BigEndian.AppendUint32(dst, javaFloatNaN), ok
	}
	return binary.BigEndian.AppendUint32(dst, math.Float32bits(float32(f))), ok
}

func appendDouble(dst, text []byte) ([]byte, bool) {
	f, ok := parseFloat(text, 64)
	if math.IsNaN(f) {
		return binary.BigEndian.AppendUint64(dst, javaDoubleNaN), ok
	}
	return binary.BigEndian.AppendUint64(dst, math.Float64bits(f)), ok
}

func readFloat(key []byte) (string, bool) {
	if len(key) != 4 {
		return "", false
	}
	return strconv.FormatFloat(float64(math.Float32frombits(binary.BigEndian.Uint32(key))), 'g', -1, 32), true
}

func readDouble(key []byte) (string, bool) {
	if len(key) != 8 {
		return "", false
	}
	return strconv.FormatFloat(math.Float64frombits(binary.BigEndian.Uint64(key)), 'g', -1, 64), true
}
