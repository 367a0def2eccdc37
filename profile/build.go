package profile

import (
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/keyspread/keyspread/finding"
	"github.com/keyspread/keyspread/record"
)

// DefaultMaxMemory is the default of Options.MaxMemory.
const DefaultMaxMemory = 1 << 30

// Options tune how a Profile is built. They never change what it holds.
type Options struct {
	// MaxMemory bounds the bytes that keys take in memory. Past it they go to private temporary files.
	MaxMemory int64
	// NoSpill makes Build fail with ErrMemory instead.
	NoSpill bool
	// TempDir holds those files. The default is the system's.
	TempDir string
	// Workers defaults to the number of cores.
	Workers int
}

// ErrMemory reports that the keys need more than Options.MaxMemory, where spilling is not allowed.
var ErrMemory = errors.New("too many distinct keys to hold in memory")

// CodeUnevenInputs marks a profile that left out partitions or sizes because only some records had them.
const CodeUnevenInputs finding.Code = "uneven-inputs"

// Build reads the source to its end. Close the Profile when done with it.
func Build(ctx context.Context, source record.Source, options Options) (*Profile, error) {
	options.MaxMemory = cmp.Or(max(options.MaxMemory, 0), DefaultMaxMemory)
	options.Workers = cmp.Or(max(options.Workers, 0), runtime.GOMAXPROCS(0))
	b := newBuilder(options, &pagePool{})
	defer b.closeFiles()

	info, err := source.Read(ctx, options.Workers, b.add)
	if err != nil {
		return nil, err
	}
	p := &Profile{Info: info, options: options}
	if err := b.finish(ctx, p); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	p.Sized, p.Observed = b.sizes.always(), b.partitions.always()
	if b.partitions.sometimes() {
		p.Info.Findings.Add(CodeUnevenInputs, finding.Warning,
			"Only some of the inputs say which partition each record was on, so none of those partitions were used.")
	}
	if err := p.summarize(); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

const (
	shardBits  = 6
	shardCount = 1 << shardBits
)

// A builder counts batches into tables.
//
// Keys are sharded by hash, and all workers share the shards, so no key is held twice and nothing is left
// to merge. A worker sorts its batch by shard, then takes each shard's lock once.
type builder struct {
	options Options
	pool    *pagePool
	seed    maphash.Seed // random, so that no input can be made to collide
	shards  [shardCount]shard
	workers []*workspace

	setUp             sync.Once
	sizes, partitions presence
	records, bytes    total
}

type shard struct {
	sync.Mutex
	table
	runs *spillFile // what no longer fitted; a key may be in it many times
}

// A workspace holds one worker's batch, sorted by shard.
type workspace struct {
	rows [shardCount][]hashedRow
}

func newBuilder(options Options, pool *pagePool) *builder {
	return &builder{options: options, pool: pool, seed: maphash.MakeSeed(), workers: make([]*workspace, options.Workers)}
}

func (b *builder) add(worker int, batch *record.Batch) error {
	if len(batch.Keys) == 0 {
		return nil
	}
	if err := b.admit(batch); err != nil {
		return err
	}
	if b.workers[worker] == nil {
		b.workers[worker] = new(workspace)
	}
	w := b.workers[worker]
	w.sort(batch, b.seed)

	// The first round passes over shards in use, and the second waits for them.
	first := worker * shardCount / len(b.workers)
	for step := range 2 * shardCount {
		i := (first + step) % shardCount
		s := &b.shards[i]
		if len(w.rows[i]) == 0 {
			continue
		}
		if step >= shardCount {
			s.Lock()
		} else if !s.TryLock() {
			continue
		}
		s.add(batch, w.rows[i])
		err := b.keepWithinBudget(s)
		s.Unlock()
		if err != nil {
			return err
		}
		w.rows[i] = w.rows[i][:0]
	}
	return nil
}

func (w *workspace) sort(batch *record.Batch, seed maphash.Seed) {
	data := batch.Data
	for row, span := range batch.Keys {
		if span.Kind == record.Null {
			span.Start, span.End = 0, 0
		}
		// Keys that differ only in kind must part too, or spilling could never separate them.
		hash := maphash.Bytes(seed, data[span.Start:span.End]) ^ uint64(span.Kind)<<62
		rows := &w.rows[hash>>(64-shardBits)]
		*rows = append(*rows, hashedRow{uint32(hash), uint32(row), span.Start, identity(span.End-span.Start, span.Kind)})
	}
}

// admit checks a batch's totals and notes its columns. The first batch fixes what entries have room for.
func (b *builder) admit(batch *record.Batch) error {
	sized, observed := len(batch.Bytes) > 0, len(batch.Partitions) > 0
	b.setUp.Do(func() {
		for i := range b.shards {
			b.shards[i].table = table{layout: newLayout(sized, observed), pool: b.pool}
		}
	})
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
	if present {
		p.with.Store(true)
	} else {
		p.without.Store(true)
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
	return uint64(t.sum.Add(sum)) <= limit
}
