package profile

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/keyspread/keyspread/internal/parallel"
	"github.com/keyspread/keyspread/record"
)

// A builder counts batches in two tiers.
//
// Each worker counts the first keys that it meets in a small table of its own, which stays in its core's
// cache and takes most records of most inputs. The rest go to shards that all workers share, so that memory
// does not grow with the number of cores. Shared tables alone would pass every hot key from core to core.
type builder struct {
	shared  *shards
	workers []*worker
	ownSize int64 // the bytes that a worker's own table may take

	setUp             sync.Once
	sizes, partitions presence
	records, bytes    total
}

const largestOwnTable = 12 << 20

type worker struct {
	own     table
	pending shardQueues
	flushed record.Batch

	rows, misses int // since own was last judged
	bypass       int // rows still to send straight to the shards
	nextBypass   int
}

func newBuilder(options Options) *builder {
	ownSize := min(largestOwnTable, options.MaxMemory/8/int64(options.Workers))
	options.MaxMemory -= ownSize * int64(options.Workers)
	return &builder{shared: newShards(options, &pagePool{}), workers: make([]*worker, options.Workers), ownSize: ownSize}
}

func (b *builder) add(number int, batch *record.Batch) error {
	if len(batch.Keys) == 0 {
		return nil
	}
	if err := b.admit(batch); err != nil {
		return err
	}
	if b.workers[number] == nil {
		b.workers[number] = &worker{own: b.shared.newTable(), nextBypass: 1 << 20}
	}
	w := b.workers[number]
	if w.bypass > 0 {
		w.bypass -= len(batch.Keys)
		return b.shared.add(number, batch, &w.pending)
	}
	var rows [window]hashedRow
	for from := 0; from < len(batch.Keys); from += window {
		missed := w.own.add(batch, b.shared.hasher.hashRows(batch, from, &rows), w.own.memory() < b.ownSize)
		w.pending.push(missed)
		w.misses += len(missed)
	}
	if err := b.shared.drain(number, batch, &w.pending); err != nil {
		return err
	}
	w.rows += len(batch.Keys)
	return b.judge(number)
}

// judge empties a worker's table when it no longer holds the keys that come, as happens when a dump moves
// on to the next partition. Ever longer pauses follow, since keys that never repeat gain nothing from it.
func (b *builder) judge(number int) error {
	const rowsPerVerdict = 1 << 17
	w := b.workers[number]
	if w.rows < rowsPerVerdict {
		return nil
	}
	useless := w.misses > w.rows*2/3
	w.rows, w.misses = 0, 0
	if !useless {
		return nil
	}
	w.bypass, w.nextBypass = w.nextBypass, min(4*w.nextBypass, 1<<26)
	return b.flush(number)
}

// flush moves a worker's own keys to the shards.
func (b *builder) flush(number int) error {
	w := b.workers[number]
	defer w.own.empty()
	return b.shared.addKeys(number, &w.own, new(cursor), &w.flushed, &w.pending)
}

func (b *builder) flushAll() error {
	return parallel.Do(len(b.workers), len(b.workers), func(_, number int) error {
		if b.workers[number] == nil {
			return nil
		}
		return b.flush(number)
	})
}

// admit checks a batch's totals and notes its columns. The first batch fixes what entries have room for.
func (b *builder) admit(batch *record.Batch) error {
	sized, observed := len(batch.Bytes) > 0, len(batch.Partitions) > 0
	b.setUp.Do(func() { b.shared.setLayout(newLayout(sized, observed)) })
	b.sizes.note(sized)
	b.partitions.note(observed)
	if !b.records.add(batch.Counts) || !b.bytes.add(batch.Bytes) {
		return errors.New("the input's counts or sizes are negative or add up to more than the limit of 10^18")
	}
	return nil
}

// presence records whether batches had an optional column.
type presence struct{ with, without atomic.Bool }

func (p *presence) note(present bool) {
	flag := &p.without
	if present {
		flag = &p.with
	}
	if !flag.Load() { // a store would take the cache line from the other cores
		flag.Store(true)
	}
}

func (p *presence) always() bool    { return p.with.Load() && !p.without.Load() }
func (p *presence) sometimes() bool { return p.with.Load() && p.without.Load() }

// A total keeps the sum of a column low enough that no later sum can overflow.
type total struct{ sum atomic.Int64 }

func (t *total) add(values []int64) bool {
	const limit = 1e18
	var sum int64
	for _, value := range values {
		if value < 0 || value > limit-sum {
			return false
		}
		sum += value
	}
	return sum == 0 || uint64(t.sum.Add(sum)) <= limit
}
