package producer

import "math/bits"

// Sizes in Kafka's record format v2, uncompressed.
const (
	batchHeader = 61
	// mostOverhead is what a producer allows for a batch of one record, beyond that record's payload.
	mostOverhead = batchHeader + 21
)

// Null is the size of a value that is absent, as in a tombstone.
const Null = -1

// A Header is the size of one record header.
type Header struct {
	KeySize   int `json:"key_size"`
	ValueSize int `json:"value_size"` // or Null
}

// varintSize returns the length of n as a zigzag varint.
func varintSize(n int64) int64 {
	return int64(bits.Len64(uint64(n<<1^n>>63)|1)+6) / 7
}

func fieldSize(length int) int64 {
	return varintSize(int64(length)) + int64(max(length, 0))
}

// payloadSize is the part of a record's size that does not depend on its place in a batch.
func payloadSize(keySize, valueSize int, headers []Header) int64 {
	size := fieldSize(keySize) + fieldSize(valueSize) + varintSize(int64(len(headers)))
	for _, h := range headers {
		size += fieldSize(h.KeySize) + fieldSize(h.ValueSize)
	}
	return size
}

// recordSize is what a record adds to a batch that holds index records, the first of them ageMs older.
func recordSize(payload, ageMs int64, index int) int64 {
	body := 1 + varintSize(ageMs) + varintSize(int64(index)) + payload
	return varintSize(body) + body
}
