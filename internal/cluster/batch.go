package cluster

import (
	"encoding/binary"
	"errors"
	"hash/crc32"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// An entry is all that keyspread needs of a record.
type entry struct {
	offset, millis, size int64
	key                  []byte // nil for a null key
}

// A batch is valid until its reader's next read.
type batch struct {
	entries                []entry
	next                   int64 // the offset after it, even if compaction has removed its last records
	producer               int64
	transactional, control bool
}

// cutBatch splits off the first batch. A broker may cut the last one short.
func cutBatch(data []byte) (batch, rest []byte, whole bool) {
	const header = 12 // an offset and a length, in every version of the format
	if len(data) < header {
		return nil, nil, false
	}
	size := header + int64(binary.BigEndian.Uint32(data[8:]))
	if size > int64(len(data)) {
		return nil, nil, false
	}
	return data[:size], data[size:], true
}

// The layout of a batch since Kafka 0.11.
const (
	magicAt       = 16
	checksummedAt = 21

	codecBits        = 0x07
	appendTimeBit    = 0x08
	transactionalBit = 0x10
	controlBit       = 0x20
)

var errDamagedBatch = errors.New("its batch is damaged")

// A batchReader steps over values and headers, where franz-go builds a whole Record for each; BenchmarkBatch
// shows the gain. It reuses its memory, so that values cost no more than the largest batch.
type batchReader struct {
	codecs   kgo.Decompressor
	inflated []byte
	entries  []entry
}

func newBatchReader() *batchReader {
	r := &batchReader{}
	r.codecs = kgo.DefaultDecompressor(r)
	return r
}

func (r *batchReader) GetDecompressBytes([]byte, kgo.CompressionCodecType) []byte { return r.inflated }
func (r *batchReader) PutDecompressBytes([]byte)                                  {}

func (r *batchReader) read(data []byte) (batch, error) {
	if len(data) <= magicAt || data[magicAt] != 2 {
		return readWithLibrary(data)
	}
	var header kmsg.RecordBatch
	if header.ReadFrom(data) != nil || uint32(header.CRC) != crc32.Checksum(data[checksummedAt:], crc32.MakeTable(crc32.Castagnoli)) {
		return batch{}, errDamagedBatch
	}
	if codec := kgo.CompressionCodecType(header.Attributes & codecBits); codec != kgo.CodecNone {
		var err error
		if r.inflated, err = r.codecs.Decompress(header.Records, codec); err != nil {
			return batch{}, err
		}
		header.Records = r.inflated
	}
	if !r.walk(&header) {
		return batch{}, errDamagedBatch
	}
	return batch{
		entries: r.entries, next: header.FirstOffset + int64(header.LastOffsetDelta) + 1, producer: header.ProducerID,
		transactional: header.Attributes&transactionalBit != 0, control: header.Attributes&controlBit != 0,
	}, nil
}

// walk fills entries, and reports whether every record was whole.
func (r *batchReader) walk(header *kmsg.RecordBatch) bool {
	r.entries = r.entries[:0]
	data, at := header.Records, 0
	for range header.NumRecords {
		var length, timeDelta, offsetDelta, headers int64
		length, at = varint(data, at)
		end := int64(at) + length
		timeDelta, at = varint(data, at+1) // past the attributes
		offsetDelta, at = varint(data, at)
		var key, value, name []byte
		key, at = field(data, at)
		value, at = field(data, at)
		size := len(key) + len(value)
		for headers, at = varint(data, at); headers > 0 && at <= len(data); headers-- {
			name, at = field(data, at)
			value, at = field(data, at)
			size += len(name) + len(value)
		}
		if at > len(data) || int64(at) != end {
			return false
		}
		millis := header.FirstTimestamp + timeDelta
		if header.Attributes&appendTimeBit != 0 {
			millis = header.MaxTimestamp
		}
		r.entries = append(r.entries, entry{header.FirstOffset + offsetDelta, millis, int64(size), key})
	}
	return header.NumRecords >= 0
}

// varint returns the number at a position, and the position after it, which is past the end if there is none.
func varint(data []byte, at int) (int64, int) {
	var zigzag uint64
	for shift := 0; at < len(data); shift, at = shift+7, at+1 {
		if zigzag |= uint64(data[at]&0x7f) << (shift & 63); data[at] < 0x80 {
			break
		}
	}
	return int64(zigzag>>1) ^ -int64(zigzag&1), at + 1
}

// field is varint for bytes that follow their length. A negative length gives nil.
func field(data []byte, at int) ([]byte, int) {
	length, at := varint(data, at)
	if length < 0 {
		return nil, at
	}
	if length > int64(len(data)-at) {
		return nil, len(data) + 1
	}
	return data[at : at+int(length)], at + int(length)
}

// readWithLibrary takes any format, and so serves for records written before Kafka 0.11.
func readWithLibrary(data []byte) (batch, error) {
	part, next := kgo.ProcessFetchPartition(kgo.ProcessFetchPartitionOpts{KeepControlRecords: true},
		&kmsg.FetchResponseTopicPartition{RecordBatches: data}, kgo.DefaultDecompressor(), nil)
	b := batch{next: next, entries: make([]entry, len(part.Records))}
	for i, r := range part.Records {
		size := len(r.Key) + len(r.Value)
		for _, header := range r.Headers {
			size += len(header.Key) + len(header.Value)
		}
		b.entries[i] = entry{r.Offset, r.Timestamp.UnixMilli(), int64(size), r.Key}
	}
	return b, part.Err
}
