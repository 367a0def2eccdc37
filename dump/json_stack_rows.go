package dump

import (
	"github.com/keyspread/keyspread/keys"
	"github.com/keyspread/keyspread/record"
)

// stackRows are the rows of a stack's usual records: those whose key is null or a string as it stands, and whose
// numbers are bare digits. For those this is addRow, a column at a time.
type stackRows struct {
	unusual    [stackSize]bool
	keys       [stackSize]record.Span
	partitions [stackSize]int32
	times      [stackSize]int64
	sizes      [stackSize]int64
}

// parseStacks adds records from i on while stacks serve, and returns the offset of the first that it left.
func (p *jsonParser) parseStacks(c *chunk, data []byte, i int) (int, error) {
	s := c.stack
	for s.locate(data, i, p.oneLine); s.count > 0; s.locate(data, i, p.oneLine) {
		s.scan(data, &c.stencils)
		p.fillRows(c, s)
		dropped := 0
		for r := 0; r < s.count; r++ {
			if r = p.appendRows(c, &s.rows, r, s.count); r == s.count {
				break
			}
			if s.at[r] != droppedOut {
				for slot := 1; slot < len(c.values); slot++ {
					c.values[slot] = s.values[slot][r]
				}
			} else if end := c.scanRecord(data, s.starts[r]); end < 0 || skipSpace(data, end) != s.starts[r+1] {
				s.pause, s.shortest = stackSize, 0
				return s.starts[r], nil
			} else {
				dropped++
			}
			if err := p.addRow(c); err != nil {
				return s.starts[r], err
			}
		}
		if i = s.starts[s.count]; dropped > s.count*3/4 {
			s.pause = 4 * stackSize
			return i, nil
		}
	}
	return i, nil
}

// appendRows adds the rows from one on, up to the first that is unusual, and returns that.
func (p *jsonParser) appendRows(c *chunk, rows *stackRows, from, count int) int {
	to := from
	for to < count && !rows.unusual[to] {
		to++
	}
	if to == from {
		return to
	}
	c.Keys, c.seen[keyPartsFound] = append(c.Keys, rows.keys[from:to]...), 1
	if p.partitions {
		c.Partitions = append(c.Partitions, rows.partitions[from:to]...)
	}
	if p.times {
		c.Times = append(c.Times, rows.times[from:to]...)
	}
	if p.sizes {
		c.Bytes = append(c.Bytes, rows.sizes[from:to]...)
	}
	return to
}

func (p *jsonParser) fillRows(c *chunk, s *stack) {
	rows, partition, time := &s.rows, &p.numbers[partitionColumn], &p.numbers[timeColumn]
	unusual := len(p.key) > 1 || p.key[0].steps != nil || partition.steps != nil || p.serialize || p.counts || p.sizes && p.payload.slot == 0
	s.values[0] = [stackSize]value{} // it took the values that are not in use, and stands for those that are absent
	schemas, topics := &s.values[p.schema.slot], &s.values[p.topicSlot]
	for r, i := range s.at[:s.count] {
		rows.unusual[r] = unusual || i == droppedOut || schemas[r].end > 0 || topics[r].end > 0
	}
	if unusual {
		return
	}
	rows.fillKeys(c.Data, s.values[p.key[0].slot][:s.count], p.lossy)
	if p.partitions {
		rows.fillPartitions(c.Data, s.values[partition.slot][:s.count])
	}
	if p.times {
		rows.fillTimes(c.Data, s.values[time.slot][:s.count])
	}
	if p.sizes {
		ownKeys, payloads := &s.values[p.ownKey.slot], &s.values[p.payload.slot]
		for r, unusual := range rows.unusual[:s.count] {
			if !unusual {
				rows.sizes[r] = int64(c.size(&ownKeys[r]) + c.size(&payloads[r]))
			}
		}
	}
}

func (rows *stackRows) fillKeys(data []byte, values []value, lossy bool) {
	for r := range values[:min(len(values), stackSize)] {
		switch v := &values[r]; {
		case rows.unusual[r]:
		case v.end > 0 && data[v.start] == '"' && v.saved == 0 && v.end-v.start <= keys.MaxSize && (!lossy || !hasReplacement(data[v.start:v.end])):
			rows.keys[r] = span(v.start+1, v.end-1)
		case v.end > 0 && data[v.start] == 'n':
			rows.keys[r] = nullKey
		default:
			rows.unusual[r] = true
		}
	}
}

func (rows *stackRows) fillPartitions(data []byte, values []value) {
	for r := range values[:min(len(values), stackSize)] {
		if v := &values[r]; rows.unusual[r] || v.end-v.start < 1 || v.end-v.start > 4 {
			rows.unusual[r] = true
		} else {
			n, ok := fewDigits(data, v.end, v.end-v.start)
			rows.partitions[r], rows.unusual[r] = int32(n), !ok
		}
	}
}

// fillTimes reads milliseconds. Neighbouring records mostly differ in the last four digits only.
func (rows *stackRows) fillTimes(data []byte, values []value) {
	const digits = 13
	var last [digits - 4]byte
	var base int64
	for r := range values[:min(len(values), stackSize)] {
		v := &values[r]
		if rows.unusual[r] || v.end-v.start != digits {
			rows.unusual[r] = true
			continue
		}
		text := (*[digits]byte)(data[v.start:])
		if start := [len(last)]byte(text[:]); start != last || base == 0 {
			n, ok := parseDigits(text[:len(last)])
			if last, base = start, n*10_000; !ok {
				base = 0
			}
		}
		n, ok := fewDigits(text[:], digits, 4)
		rows.times[r], rows.unusual[r] = base+n, !ok || base < firstMillisecond
	}
}
