package profile

// Rows are not counted in a shard as they come, when each would wait on memory. They are copied to pages, each
// as 4 bytes of hash and an entry, and a shard settles its backlog of pages in one go, while its table is in cache.

const hashSize = 4

// An outbox is the page that one worker is filling for each shard.
type outbox [shardCount]backlogPage

type backlogPage struct {
	data []byte
	rows int
}

// post copies rows of a window to the outbox.
func (all *shards) post(out *outbox, w *window, rows []uint8) error {
	for _, i := range rows {
		if w.batch.Count(w.from+int(i)) == 0 {
			continue
		}
		row := &w.rows[i]
		shard := row.hash >> (64 - shardBits)
		page, size := &out[shard], hashSize+all.entrySize(row.identity)
		if len(page.data)+size > cap(page.data) {
			if err := all.deliver(&all.each[shard], *page); err != nil {
				return err
			}
			*page = backlogPage{data: all.pool.get(size)[:0]}
		}
		at := len(page.data)
		page.data, page.rows = page.data[:at+size], page.rows+1
		entry(page.data).setWord(at, uint32(row.hash))
		all.write(page.data[at+hashSize:], w, i)
	}
	return nil
}

// deliver adds a page to a shard's backlog, and settles that if it is due.
func (all *shards) deliver(s *shard, page backlogPage) error {
	s.backlogMutex.Lock()
	s.enqueue(page)
	due, overdue := s.backlogSize >= s.dueSize, s.backlogSize >= s.dueSize+s.dueSize/2
	s.backlogMutex.Unlock()
	if overdue {
		s.Lock()
	} else if !due || !s.TryLock() {
		return nil
	}
	defer s.Unlock()
	return all.settle(s)
}

func (s *shard) enqueue(page backlogPage) {
	if page.rows > 0 {
		s.backlog, s.backlogSize = append(s.backlog, page), s.backlogSize+int64(cap(page.data))
	}
}

// settle counts a locked shard's backlog.
func (all *shards) settle(s *shard) error {
	s.backlogMutex.Lock()
	pages, size := s.backlog, s.backlogSize
	s.backlog, s.backlogSize = nil, 0
	s.backlogMutex.Unlock()

	rows, before := 0, s.used
	for _, page := range pages {
		rows += page.rows
	}
	if s.mostlyNew {
		s.reserve(rows)
	}
	if size >= s.memory()/4 {
		s.warm()
	}
	for _, page := range pages {
		s.addPage(page)
		all.pool.put(page.data)
	}
	if rows > 0 {
		s.mostlyNew = s.used-before > rows*7/8
	}
	err := all.keepWithinBudget(s)
	s.backlogMutex.Lock()
	defer s.backlogMutex.Unlock()
	s.dueSize = all.nextDueSize(s)
	return err
}

// nextDueSize lets a backlog grow as large as its table, so that reading the table in is a fixed cost a row.
// While keys hardly repeat, settling frees no memory, and can wait longer.
func (all *shards) nextDueSize(s *shard) int64 {
	size := max(s.memory(), 4*pageSize)
	if s.mostlyNew {
		size *= 4
	}
	return min(size, (all.shardBudget()-s.memory())*2/3)
}
