package profile

import (
	"encoding/binary"

	"github.com/keyspread/keyspread/record"
)

// A hashedRow is a row of a batch, ready for a table.
type hashedRow struct {
	hash, row uint32
	start     uint32 // of the key in the batch's data
	identity  uint32
}

// identity packs what must match, beside their bytes, for two keys to be the same.
func identity(length uint32, kind record.Kind) uint32 { return length<<2 | uint32(kind) }

// A table is an open-addressing hash table over entries packed into pages.
//
// A slot holds 32 bits of hash above an entry's ref, so the table grows without touching any key, and a probe
// reads an entry only when it is all but certain to match. Neither holds a pointer for the collector to trace.
type table struct {
	entries
	layout
	pool *pagePool

	slots    [][]uint64 // in pages
	mask     uint32     // slots - 1
	used     int        // slots
	distinct int        // keys
	warmth   uint64     // keeps the compiler from dropping the loads in warm
}

const (
	slotsPerPage = pageSize / 8
	fewestSlots  = 16
	// window is how many lookups wait on memory together.
	window = 64
	// cachedSlots is the size up to which a table is likely to stay in the processor's cache.
	cachedSlots = 256
)

func (t *table) slot(i uint32) *uint64 {
	i &= t.mask
	return &t.slots[i/slotsPerPage][i%slotsPerPage]
}

func (t *table) add(batch *record.Batch, rows []hashedRow) {
	plain := len(batch.Counts) == 0 && t.layout == plainLayout
	for len(rows) > 0 {
		group := rows[:min(window, len(rows))]
		rows = rows[len(group):]
		t.reserve(2 * len(group)) // a row adds at most a key and a sighting
		if t.mask >= cachedSlots {
			t.warm(group)
		}
		for _, r := range group {
			key := batch.Data[r.start : r.start+r.identity>>2]
			if plain {
				_, e := t.find(r.hash, r.identity, key)
				e.addTo(recordsAt, 1)
			} else if count := batch.Count(int(r.row)); count > 0 {
				t.addRow(batch, r, key, count)
			}
		}
	}
}

// warm loads each row's slot, then the entry that it leads to. The loads do not depend on each other,
// so their cache misses overlap, where those of one probe after another would not.
func (t *table) warm(group []hashedRow) {
	var found [window]uint64
	for i, r := range group {
		found[i%window] = *t.slot(r.hash)
	}
	var sum uint64
	for i, r := range group {
		if slot := found[i%window]; uint32(slot>>32) == r.hash && slot != 0 {
			e := t.at(ref(slot))
			sum += uint64(e[0]) + uint64(e[min(t.keyAt+int(r.identity>>2), len(e))-1])
		}
	}
	t.warmth = sum
}

// find returns a key's entry, which it creates if need be.
func (t *table) find(hash, identity uint32, key []byte) (ref, entry) {
	for i := hash; ; i++ {
		slot := t.slot(i)
		if *slot == 0 {
			r, e := t.allocate(t.keyAt+len(key), t.pool)
			binary.LittleEndian.PutUint32(e[t.keyAt-4:], identity)
			copy(e[t.keyAt:], key)
			*slot = uint64(hash)<<32 | uint64(r)
			t.used++
			if record.Kind(identity&3) != furtherSighting {
				t.distinct++
			}
			return r, e
		}
		if uint32(*slot>>32) == hash {
			e := t.at(ref(*slot))
			if e.word(t.keyAt-4) == identity && string(e[t.keyAt:t.keyAt+len(key)]) == string(key) {
				return ref(*slot), e
			}
		}
	}
}

// reserve makes room for extra entries, keeping the table at most 5/8 full.
func (t *table) reserve(extra int) {
	size := max(int(t.mask)+1, fewestSlots)
	for (t.used+extra)*8 > size*5 {
		size *= 2
	}
	if size == int(t.mask)+1 {
		return
	}
	old := t.slots
	t.slots, t.mask = t.pool.getSlots(size), uint32(size-1)
	for _, page := range old {
		for _, slot := range page {
			if slot == 0 {
				continue
			}
			i := uint32(slot >> 32)
			for *t.slot(i) != 0 {
				i++
			}
			*t.slot(i) = slot
		}
	}
	t.pool.putSlots(old)
}

// memory returns the bytes that the table's contents take.
func (t *table) memory() int64 { return t.size + 8*int64(t.mask) }

// empty gives the table's memory back to the pool.
func (t *table) empty() {
	t.pool.putSlots(t.slots)
	for _, page := range t.pages {
		t.pool.put(page)
	}
	*t = table{layout: t.layout, pool: t.pool}
}
