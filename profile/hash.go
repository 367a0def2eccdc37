package profile

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"

	"github.com/keyspread/keyspread/record"
)

// A hashedRow is a row of a batch, ready for a table.
type hashedRow struct {
	tail           uint64 // the key's last 8 bytes, or all of a shorter one
	hash, identity uint32
	start          uint32 // of the key in the batch's data
	row            uint32
	shard          uint8
}

// identity packs what must match, beside their bytes, for two keys to be the same.
func identity(length uint32, kind record.Kind) uint32 { return length<<2 | uint32(kind) }

// A hasher spreads keys over shards and slots. Its seeds are random, so no input can be made to collide.
type hasher struct {
	a, b uint64
	seed maphash.Seed
}

func newHasher() hasher { return hasher{rand.Uint64(), rand.Uint64(), maphash.MakeSeed()} }

// longestFolded is the longest key for which folding words beats a call of maphash.
const longestFolded = 48

// hashRows hashes up to a window of rows.
func (h *hasher) hashRows(batch *record.Batch, from int, rows *[window]hashedRow) []hashedRow {
	spans, data := batch.Keys[from:min(from+window, len(batch.Keys))], batch.Data
	long := false
	for i := range spans {
		span, r := &spans[i], &rows[uint(i)%window]
		start, end := span.Start, span.End
		if span.Kind == record.Null {
			start, end = 0, 0
		}
		key := data[start:end]
		state, head, tail := h.b, uint64(0), uint64(0)
		switch n := len(key); {
		case n > longestFolded:
			long = true
		case n > 32:
			state = multiplyFold(word(key, 16)^h.a, word(key, n-24)^state)
			fallthrough
		case n > 16:
			state = multiplyFold(word(key, 8)^h.a, word(key, n-16)^state)
			fallthrough
		case n >= 8:
			head, tail = word(key, 0), word(key, n-8)
		case n >= 4:
			tail = uint64(binary.LittleEndian.Uint32(key)) | uint64(binary.LittleEndian.Uint32(key[n-4:]))<<(8*(n-4)&31)
		case n > 0:
			tail = uint64(key[0]) | uint64(key[n/2])<<(8*(n/2)&31) | uint64(key[n-1])<<(8*(n-1)&31)
		}
		r.tail, r.start, r.row, r.identity = tail, start, uint32(from+i), identity(end-start, span.Kind)
		r.setHash(multiplyFold(head^h.a, tail^state))
	}
	if long { // apart, since a call in the loop above would slow it for every key
		for i := range spans {
			if r := &rows[i]; r.identity>>2 > longestFolded {
				r.setHash(maphash.Bytes(h.seed, batch.Key(from+i)))
			}
		}
	}
	return rows[:len(spans)]
}

// setHash mixes in the identity: keys that differ only in kind must part too, or spilling could never separate them.
func (r *hashedRow) setHash(ofBytes uint64) {
	hash := multiplyFold(ofBytes^uint64(r.identity), goldenRatio)
	r.hash, r.shard = uint32(hash>>32), uint8(hash%shardCount)
}

// goldenRatio is 2^64 over the golden ratio, a multiplier that spreads near values far apart.
const goldenRatio = 0x9e3779b97f4a7c15

func word(b []byte, at int) uint64 { return binary.LittleEndian.Uint64(b[at : at+8]) }

func multiplyFold(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}
