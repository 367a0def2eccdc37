package cli

import (
	"context"
	"fmt"
	"io"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/keyspread/keyspread/internal/term"
	"github.com/keyspread/keyspread/internal/units"
	"github.com/keyspread/keyspread/record"
)

// progress keeps one line on a terminal up to date while input is read.
// It hides no cursor and catches no signal, so Ctrl-C ends the process at once and leaves nothing to undo.
type progress struct {
	out   io.Writer
	total int64 // bytes, or 0 if unknown
	read  atomic.Int64
}

func (p *progress) add(bytes int64) { p.read.Add(bytes) }

// show starts drawing, if there is a terminal, and returns the function that stops and wipes the line.
func (p *progress) show() (stop func()) {
	columns := term.Columns(p.out)
	if columns == 0 {
		return func() {}
	}
	var drawing sync.WaitGroup
	done, start := make(chan struct{}), time.Now()
	drawing.Go(func() {
		const wipe = "\r\x1b[K"
		for drawn := false; ; {
			select {
			case <-time.After(250 * time.Millisecond):
				if line := p.line(time.Since(start)); line != "" {
					_, _ = fmt.Fprintf(p.out, "%s%.*s", wipe, columns-1, line)
					drawn = true
				}
			case <-done:
				if drawn {
					_, _ = io.WriteString(p.out, wipe)
				}
				return
			}
		}
	})
	return func() {
		close(done)
		drawing.Wait()
	}
}

func (p *progress) line(elapsed time.Duration) string {
	read, total := float64(p.read.Load()), float64(p.total)
	rate := read / elapsed.Seconds()
	switch {
	case read == 0:
		return ""
	case total == 0:
		return fmt.Sprintf("read %s at %s", units.Bytes(read), units.ByteRate(rate))
	case read >= total:
		return fmt.Sprintf("read %s, counting", units.Bytes(total))
	}
	return fmt.Sprintf("read %s of %s (%.0f%%) at %s, %s left", units.Bytes(read), units.Bytes(total),
		math.Floor(100*read/total), units.ByteRate(rate), units.Seconds(math.Ceil((total-read)/rate)))
}

// A shownSource shows its progress while it is read.
type shownSource struct {
	source record.Source
	meter  *progress
}

func (s shownSource) Read(ctx context.Context, workers int, emit func(int, *record.Batch) error) (record.Info, error) {
	defer s.meter.show()()
	return s.source.Read(ctx, workers, emit)
}
