package profile

import (
	"cmp"
	"sync"

	"github.com/keyspread/keyspread/record"
)

const (
	shardBits  = 6
	shardCount = 1 << shardBits
)

// shards divide keys by hash among tables that any worker may lock, and that spill one by one.
type shards struct {
	layout
	options Options
	pool    *pagePool
	hasher  hasher
	each    [shardCount]shard
}

type shard struct {
	sync.Mutex
	table
	runs *spillFile // what no longer fitted; a key may be in it many times
	_    [64]byte   // keeps the next shard off this cache line
}

// shardQueues hold the rows of one batch by shard, so that a worker takes each lock once.
type shardQueues [shardCount][]hashedRow

func (q *shardQueues) push(rows []hashedRow) {
	for i := range rows {
		queue := &q[rows[i].shard%shardCount]
		*queue = append(*queue, rows[i])
	}
}

func newShards(options Options, pool *pagePool) *shards {
	return &shards{options: options, pool: pool, hasher: newHasher()}
}

func (all *shards) setLayout(l layout) {
	all.layout = l
	for i := range all.each {
		all.each[i].table = all.newTable()
	}
}

func (all *shards) newTable() table { return table{layout: all.layout, pool: all.pool} }

// add counts a batch.
func (all *shards) add(worker int, batch *record.Batch, queues *shardQueues) error {
	var rows [window]hashedRow
	for from := 0; from < len(batch.Keys); from += window {
		queues.push(all.hasher.hashRows(batch, from, &rows))
	}
	return all.drain(worker, batch, queues)
}

// drain counts the queued rows. Its first round passes over shards in use, and its second waits for them.
func (all *shards) drain(worker int, batch *record.Batch, queues *shardQueues) error {
	first := worker * shardCount / all.options.Workers
	for step := range 2 * shardCount {
		i := (first + step) % shardCount
		s := &all.each[i]
		if len(queues[i]) == 0 {
			continue
		}
		if step >= shardCount {
			s.Lock()
		} else if !s.TryLock() {
			continue
		}
		for rows := queues[i]; len(rows) > 0; rows = rows[min(window, len(rows)):] {
			s.add(batch, rows[:min(window, len(rows))], true)
		}
		queues[i] = queues[i][:0]
		err := all.keepWithinBudget(s)
		s.Unlock()
		if err != nil {
			return err
		}
	}
	return nil
}

// addKeys counts keys that were already counted apart, using batch as scratch space.
func (all *shards) addKeys(worker int, keys part, c *cursor, batch *record.Batch, queues *shardQueues) error {
	var addErr error
	flush := func() {
		if addErr == nil {
			addErr = all.add(worker, batch, queues)
		}
		batch.Reset()
	}
	err := keys.each(c, func(key *Key) {
		if appendRows(batch, key, all.layout); len(batch.Data)+8*len(batch.Keys) >= 2*blockSize {
			flush()
		}
	})
	flush()
	return cmp.Or(err, addErr)
}

// appendRows adds rows that, once counted, give the key back.
func appendRows(batch *record.Batch, key *Key, l layout) {
	start := uint32(len(batch.Data))
	batch.Data = append(batch.Data, key.Data...)
	row := func(records, bytes int64) {
		batch.Keys = append(batch.Keys, record.Span{Start: start, End: uint32(len(batch.Data)), Kind: key.Kind})
		batch.Counts = append(batch.Counts, records)
		if l.sized {
			batch.Bytes = append(batch.Bytes, bytes)
		}
	}
	if !l.observed {
		row(key.Records, key.Bytes)
	}
	for _, s := range key.Seen {
		if s.Last != s.First { // then there were two records at least, and one carries the later time
			s.Records--
			row(1, 0)
			batch.Partitions, batch.Times = append(batch.Partitions, int32(s.Partition)), append(batch.Times, s.Last)
		}
		row(s.Records, s.Bytes)
		batch.Partitions, batch.Times = append(batch.Partitions, int32(s.Partition)), append(batch.Times, s.First)
	}
}
