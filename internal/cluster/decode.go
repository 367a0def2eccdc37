package cluster

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/keyspread/keyspread/keys"
	"github.com/keyspread/keyspread/record"
)

// A tally accounts for every offset that was wanted from one partition.
type tally struct {
	records int64 // emitted
	skipped int64 // transaction markers, aborted records, and records stamped before the window
	removed int64 // by compaction
	deleted int64 // by retention, during the read

	skippedOlder bool // some record was stamped before the window

	first, last int64 // the times of the first and last record that has a credible one
	newest      int64 // the latest time that is not in the future

	fetchedBytes, fetchedOffsets, largestBatch int64
}

func (t tally) offsets() int64 { return t.records + t.skipped + t.removed + t.deleted }

func (t *tally) count(millis, now int64) {
	t.records++
	if millis > 0 && millis <= now+clockSkew.Milliseconds() {
		t.first, t.last = cmp.Or(t.first, millis), millis
	}
	if millis <= now {
		t.newest = max(t.newest, millis)
	}
}

// bytesPerOffset is measured on the wire. It is 0 before the first fetch.
func (t tally) bytesPerOffset() int64 { return t.fetchedBytes / max(t.fetchedOffsets, 1) }

const (
	rowsPerEmit  = 4096
	bytesPerEmit = 1 << 20
	clockSkew    = 24 * time.Hour // a record stamped further ahead than this says nothing of the rate
)

// A decoder turns fetched bytes into rows for one worker. It hands franz-go one batch at a time and lends
// it the same memory for each, so that values cost no more than the largest batch.
type decoder struct {
	worker       int
	emit         emitFunc
	from, now    int64 // Unix milliseconds
	options      kgo.ProcessFetchPartitionOpts
	decompressor *reusingDecompressor
	rows         record.Batch
}

func newDecoder(worker int, emit emitFunc, from int64, now time.Time) *decoder {
	d := &decoder{worker: worker, emit: emit, from: from, now: now.UnixMilli(), decompressor: newDecompressor()}
	d.options = kgo.ProcessFetchPartitionOpts{KeepControlRecords: true, Pools: []kgo.Pool{&recordPool{}}}
	return d
}

// decode emits the answer's records up to the end of the current stripe, and moves its cursor past them.
func (d *decoder) decode(a answer) error {
	stripe, aborted := a.stripes[0], newAbortedSet(a.reply.AbortedTransactions)
	offset, seen := stripe.start, int64(0)
	for batch, rest, ok := cutBatch(a.reply.RecordBatches); ok && offset < stripe.end; batch, rest, ok = cutBatch(rest) {
		d.options.Offset = offset
		part, next := kgo.ProcessFetchPartition(d.options, &kmsg.FetchResponseTopicPartition{RecordBatches: batch}, d.decompressor, nil)
		if part.Err != nil {
			return fmt.Errorf("partition %d is unreadable at offset %d: %w", a.partition, offset, part.Err)
		}
		records := part.Records
		for len(records) > 0 && records[len(records)-1].Offset >= stripe.end {
			records = records[:len(records)-1]
		}
		if err := d.add(a.cursor, records, aborted); err != nil {
			return err
		}
		a.fetchedBytes += int64(len(batch))
		a.fetchedOffsets += max(next-int64(binary.BigEndian.Uint64(batch)), next-offset)
		a.largestBatch = max(a.largestBatch, int64(len(batch)))
		offset, seen = next, seen+int64(len(records))
	}
	if offset == stripe.start {
		return fmt.Errorf("partition %d is unreadable at offset %d: its batch holds fewer records than it claims", a.partition, offset)
	}
	a.removed += a.advance(min(offset, stripe.end)) - seen
	return d.flush()
}

// add takes the records of one batch, which share a producer and a transaction.
func (d *decoder) add(c *cursor, records []*kgo.Record, aborted abortedSet) error {
	if len(records) > 0 && aborted.hides(records[0]) {
		c.skipped += int64(len(records))
		return nil
	}
	for _, r := range records {
		millis := max(r.Timestamp.UnixMilli(), 0)
		if millis > 0 && millis < d.from {
			c.skipped, c.skippedOlder = c.skipped+1, true
			continue
		}
		if len(r.Key) > keys.MaxSize {
			return fmt.Errorf("partition %d, offset %d: %w", c.partition, r.Offset, keys.ErrTooLong)
		}
		c.count(millis, d.now)
		if d.addRow(r, c.partition, millis); len(d.rows.Keys) >= rowsPerEmit || len(d.rows.Data) >= bytesPerEmit {
			if err := d.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *decoder) addRow(r *kgo.Record, partition int32, millis int64) {
	kind := record.Exact
	if r.Key == nil {
		kind = record.Null
	}
	size := len(r.Key) + len(r.Value)
	for _, header := range r.Headers {
		size += len(header.Key) + len(header.Value)
	}
	d.rows.AppendKey(r.Key, kind)
	d.rows.Bytes = append(d.rows.Bytes, int64(size))
	d.rows.Partitions = append(d.rows.Partitions, partition)
	d.rows.Times = append(d.rows.Times, millis)
}

func (d *decoder) flush() error {
	if len(d.rows.Keys) == 0 {
		return nil
	}
	defer d.rows.Reset()
	return d.emit(d.worker, &d.rows)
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

// An abortedSet holds, by producer, the ascending first offsets of the aborted transactions still ahead.
type abortedSet map[int64][]int64

func newAbortedSet(transactions []kmsg.FetchResponseTopicPartitionAbortedTransaction) abortedSet {
	set := abortedSet{}
	for _, t := range transactions {
		set[t.ProducerID] = append(set[t.ProducerID], t.FirstOffset)
	}
	for _, offsets := range set {
		slices.Sort(offsets)
	}
	return set
}

// hides reports whether a batch, given by its first record, is a marker or was aborted. Batches must come in order.
func (s abortedSet) hides(r *kgo.Record) bool {
	const abortMarker = "\x00\x00" // the type, after two bytes of version
	ahead := s[r.ProducerID]
	aborted := r.Attrs.IsTransactional() && len(ahead) > 0 && ahead[0] <= r.Offset
	if aborted && r.Attrs.IsControl() && len(r.Key) >= 4 && string(r.Key[2:4]) == abortMarker {
		s[r.ProducerID] = ahead[1:]
	}
	return aborted || r.Attrs.IsControl()
}
