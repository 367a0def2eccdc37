package profile

import "github.com/keyspread/keyspread/record"

// A table is an open-addressing hash table over entries packed into pages.
//
// A slot holds 32 bits of hash beside an entry's ref, so the table grows without touching any key, and a probe
// reads an entry only when it is all but certain to match. Neither holds a pointer for the collector to trace.
type table struct {
	entries
	layout
	pool *pagePool

	slots    [][]slot // in pages
	mask     uint32   // slots - 1
	used     int      // slots
	distinct int      // keys
	warmth   uint32   // keeps the compiler from dropping loads that only warm the cache
}

type slot struct {
	hash uint32
	ref  ref // 0 if the slot is empty
}

const (
	slotsPerPage = pageSize / 8
	fewestSlots  = 64
	// A probe starts at the first slot of a bucket, so most keys are found within one cache line.
	bucketSize = 4
)

func (t *table) slot(i uint32) *slot {
	i &= t.mask
	return &t.slots[i/slotsPerPage][i%slotsPerPage]
}

func home(hash uint32) uint32 { return hash &^ (bucketSize - 1) }

// add counts up to a window of rows. Unless the table may grow, it returns those that it has no entry for,
// in the memory of rows.
func (t *table) add(batch *record.Batch, rows []hashedRow, mayGrow bool) []hashedRow {
	if mayGrow || t.slots == nil {
		t.reserve(2 * len(rows)) // a row adds at most a key and a sighting
	}
	var found [window]ref
	t.lookUp(batch.Data, rows, &found)
	plain := len(batch.Counts) == 0 && t.layout == plainLayout
	if plain {
		rows = t.countFound(rows, &found)
	}
	missed := rows[:0]
	for i := range rows {
		r := &rows[i]
		count := batch.Count(int(r.row))
		if count == 0 {
			continue
		}
		head := found[i%window]
		if plain || head == 0 {
			head = t.find(r.hash, r.identity, batch.Data[r.start:][:r.identity>>2], mayGrow)
		}
		if head == 0 || !t.addRow(batch, r, count, head, mayGrow) {
			missed = append(missed, *r)
		}
	}
	return missed
}

// find returns a key's entry. If there is none, it creates one or returns 0.
func (t *table) find(hash, identity uint32, key []byte, create bool) ref {
	at := home(hash)
	s := t.slot(at)
	for ; s.ref != 0; s = t.slot(at) {
		if s.hash == hash {
			if e := t.at(s.ref); e.word(t.keyAt-4) == identity && string(e[t.keyAt:][:len(key)]) == string(key) {
				return s.ref
			}
		}
		at++
	}
	if !create {
		return 0
	}
	r, e := t.allocate(t.keyAt+len(key), t.pool)
	e.setWord(t.keyAt-4, identity)
	copy(e[t.keyAt:], key)
	*s = slot{hash, r}
	t.used++
	if record.Kind(identity&3) != furtherSighting {
		t.distinct++
	}
	return r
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
		for _, s := range withoutEmpty(page) {
			at := home(s.hash)
			for t.slot(at).ref != 0 {
				at++
			}
			*t.slot(at) = s
		}
	}
	t.pool.putSlots(old)
}

// withoutEmpty packs the slots in use, without a branch that would be mispredicted half the time.
func withoutEmpty(slots []slot) []slot {
	kept := 0
	for _, s := range slots {
		slots[kept] = s
		kept += int((uint64(s.ref) + 1<<32 - 1) >> 32)
	}
	return slots[:kept]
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
