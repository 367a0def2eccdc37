package profile

import "math"

// A bucket is the part of a hash table that one probe reads, half a cache line. It fills from the front.
//
// A slot holds 32 bits of hash beside an entry's place, so a table grows without touching any key, and a probe
// reads an entry only when it is all but certain to match. Neither holds a pointer for the collector to trace.
type bucket [bucketSize]slot

const bucketSize = 4

// A slot is a hash above a ref, or 0 if it is empty.
type slot uint64

func newSlot(hash uint32, r ref) slot { return slot(hash)<<32 | slot(r) }

func (s slot) hash() uint32 { return uint32(s >> 32) }
func (s slot) ref() ref     { return ref(s) }

// match returns an entry with this hash, or 0. Like used, it has no branch, which would often be mispredicted.
func (b *bucket) match(hash uint32) ref {
	flip := slot(^hash) << 32 // turns just this hash into all ones
	best := max(max(b[0]^flip, b[1]^flip), max(b[2]^flip, b[3]^flip))
	if best < math.MaxUint32<<32 {
		best = 0
	}
	return ref(best)
}

// used counts the slots in use.
func (b *bucket) used() int {
	return ref(b[0]).isSet() + ref(b[1]).isSet() + ref(b[2]).isSet() + ref(b[3]).isSet()
}

// isSet returns 1 or 0.
func (r ref) isSet() int { return int((uint64(r) + math.MaxUint32) >> 32) }
