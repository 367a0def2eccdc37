package profile

import (
	"encoding/binary"
	"slices"

	"github.com/keyspread/keyspread/record"
)

// An entry is a key's counters followed by its bytes, side by side so that one cache miss brings both:
//
//	records 8 | bytes 8 if sized | first 8, last 8, partition 4, next 4 if observed | identity 4 | key
//
// The slice runs on to the end of its page. In an observed table an entry counts one partition only.
// The key's other partitions are chained to it by next, as entries of kind furtherSighting.
type entry []byte

const furtherSighting record.Kind = 3

// Offsets in an entry. Those from firstAt on are counted from layout.seenAt.
const (
	recordsAt, bytesAt                   = 0, 8
	firstAt, lastAt, partitionAt, nextAt = 0, 8, 16, 20
	seenSize                             = 24
)

// A layout says which fields a table's entries have.
type layout struct {
	sized, observed bool
	seenAt, keyAt   int
}

var plainLayout = newLayout(false, false)

func newLayout(sized, observed bool) layout {
	l := layout{sized: sized, observed: observed, seenAt: 8}
	if sized {
		l.seenAt += 8
	}
	l.keyAt = l.seenAt + 4
	if observed {
		l.keyAt += seenSize
	}
	return l
}

func (e entry) word(at int) uint32         { return binary.LittleEndian.Uint32(e[at:]) }
func (e entry) setWord(at int, v uint32)   { binary.LittleEndian.PutUint32(e[at:], v) }
func (e entry) number(at int) int64        { return int64(binary.LittleEndian.Uint64(e[at:])) }
func (e entry) setNumber(at int, v int64)  { binary.LittleEndian.PutUint64(e[at:], uint64(v)) }
func (e entry) addTo(at int, amount int64) { e.setNumber(at, e.number(at)+amount) }

// addRow counts a row on its key's entry, and reports whether there was room.
func (t *table) addRow(batch *record.Batch, r *hashedRow, count int64, head ref, mayGrow bool) bool {
	e := t.at(head)
	if t.observed && len(batch.Partitions) > 0 {
		if e = t.sighting(head, e, r.hash, uint32(batch.Partitions[r.row]), mayGrow); e == nil {
			return false
		}
		if len(batch.Times) > 0 {
			t.noteTime(e, batch.Times[r.row])
		}
	}
	e.addTo(recordsAt, count)
	if t.sized && len(batch.Bytes) > 0 {
		e.addTo(bytesAt, batch.Bytes[r.row])
	}
	return true
}

// sighting returns the entry that counts a key's records on a partition. Further sightings have slots of
// their own, so a key spread over thousands of partitions costs no walk along its chain.
func (t *table) sighting(head ref, e entry, hash, partition uint32, create bool) entry {
	if e.number(recordsAt) == 0 {
		e.setWord(t.seenAt+partitionAt, partition)
	}
	if e.word(t.seenAt+partitionAt) == partition {
		return e
	}
	var name [8]byte
	binary.LittleEndian.PutUint64(name[:], uint64(head)<<32|uint64(partition))
	r := t.find(hash+(partition+1)*(goldenRatio>>32), identity(uint32(len(name)), furtherSighting), name[:], create)
	if r == 0 {
		return nil
	}
	further := t.at(r)
	if further.number(recordsAt) == 0 {
		further.setWord(t.seenAt+partitionAt, partition)
		further.setWord(t.seenAt+nextAt, e.word(t.seenAt+nextAt))
		e.setWord(t.seenAt+nextAt, uint32(r))
	}
	return further
}

func (t *table) noteTime(e entry, time int64) {
	if time <= 0 {
		return
	}
	if first := e.number(t.seenAt + firstAt); first == 0 || time < first {
		e.setNumber(t.seenAt+firstAt, time)
	}
	e.setNumber(t.seenAt+lastAt, max(time, e.number(t.seenAt+lastAt)))
}

// each visits the table's keys in the order that they were added.
func (t *table) each(c *cursor, visit func(*Key)) error {
	key := &c.key
	for _, page := range t.pages {
		for at := 0; at < len(page); {
			e := entry(page[at:])
			identity := e.word(t.keyAt - 4)
			end := t.keyAt + int(identity>>2)
			at += aligned(end)
			if key.Kind = record.Kind(identity & 3); key.Kind == furtherSighting {
				continue
			}
			key.Data, key.Records = e[t.keyAt:end:end], e.number(recordsAt)
			if t.sized {
				key.Bytes = e.number(bytesAt)
			}
			if t.observed {
				t.readSightings(e, key)
			}
			visit(key)
		}
	}
	return nil
}

func (t *table) readSightings(e entry, key *Key) {
	key.Records, key.Bytes, key.Seen = 0, 0, key.Seen[:0]
	for {
		seen := e[t.seenAt:]
		s := Sighting{int(seen.word(partitionAt)), e.number(recordsAt), 0, seen.number(firstAt), seen.number(lastAt)}
		if t.sized {
			s.Bytes = e.number(bytesAt)
		}
		key.addSighting(s)
		next := ref(seen.word(nextAt))
		if next == 0 {
			break
		}
		e = t.at(next)
	}
	if len(key.Seen) > 1 {
		slices.SortFunc(key.Seen, func(a, b Sighting) int { return a.Partition - b.Partition })
	}
}

func (k *Key) addSighting(s Sighting) {
	k.Records += s.Records
	k.Bytes += s.Bytes
	k.Seen = append(k.Seen, s)
}
