package profile

import (
	"context"

	"github.com/keyspread/keyspread/internal/parallel"
	"github.com/keyspread/keyspread/record"
)

// keepWithinBudget moves a locked shard's keys to disk once they outgrow its share of the memory.
// A lone key stays, since no amount of sharding could split it.
func (b *builder) keepWithinBudget(s *shard) error {
	if s.memory() <= min(b.options.MaxMemory/shardCount, mostTableBytes) || s.distinct < 2 {
		return nil
	}
	if b.options.NoSpill {
		return ErrMemory
	}
	if s.runs == nil {
		s.runs = &spillFile{dir: b.options.TempDir}
	}
	return s.runs.drain(&s.table)
}

// finish hands the counted keys to the profile: as they are if they all fitted, or else merged into one file.
func (b *builder) finish(ctx context.Context, p *Profile) error {
	spilled := false
	for i := range b.shards {
		spilled = spilled || b.shards[i].runs != nil
	}
	if !spilled {
		for i := range b.shards {
			if t := b.shards[i].table; t.distinct > 0 {
				p.parts = append(p.parts, &t)
			}
		}
		return nil
	}
	p.file = &spillFile{dir: b.options.TempDir}
	if err := b.mergeInto(ctx, p.file); err != nil {
		return err
	}
	for _, block := range p.file.blocks {
		p.parts = append(p.parts, block)
	}
	return nil
}

// mergeInto writes each key to out once.
//
// A shard that spilled is counted again by a builder of its own, which has all the memory for a 64th of the
// keys. That builder shards by another hash, and may spill in its turn.
func (b *builder) mergeInto(ctx context.Context, out *spillFile) error {
	err := parallel.Do(b.options.Workers, shardCount, func(_, i int) error {
		s := &b.shards[i]
		if s.runs == nil {
			return out.drain(&s.table)
		}
		return s.runs.drain(&s.table)
	})
	for i := 0; i < shardCount && err == nil; i++ {
		if runs := b.shards[i].runs; runs != nil {
			err = b.recount(ctx, runs, out)
		}
	}
	return err
}

func (b *builder) recount(ctx context.Context, runs, out *spillFile) error {
	again := newBuilder(b.options, b.pool)
	again.workers = b.workers
	defer again.closeFiles()
	cursors, batches := make([]cursor, b.options.Workers), make([]*record.Batch, b.options.Workers)
	for i := range batches {
		batches[i] = new(record.Batch)
	}
	err := parallel.Do(b.options.Workers, len(runs.blocks), func(worker, i int) error {
		batch, block := batches[worker], runs.blocks[i]
		batch.Reset()
		if err := block.each(&cursors[worker], func(key *Key) { appendRows(batch, key, block.layout) }); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		return again.add(worker, batch)
	})
	if err != nil {
		return err
	}
	if err := runs.close(); err != nil {
		return err
	}
	return again.mergeInto(ctx, out)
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

func (b *builder) closeFiles() {
	for i := range b.shards {
		_ = b.shards[i].runs.close() // its contents are no longer needed
	}
}
