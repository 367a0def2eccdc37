// Package dump reads Kafka keys from files and pipes. [New] makes a [record.Source] of some [File] values.
package dump

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"github.com/keyspread/keyspread/finding"
	"github.com/keyspread/keyspread/keys"
	"github.com/keyspread/keyspread/record"
)

// A File is one input.
type File struct {
	// Name appears in reports and errors, and its extension may give the format.
	Name string
	// Open returns the content, which is closed after use if it is an [io.Closer]. Content that is an
	// [io.ReaderAt] and an [io.Seeker] is read in parallel and may be opened twice; a pipe is opened once.
	Open func() (io.Reader, error)
}

// Stream returns a File that reads r and leaves it open.
func Stream(name string, r io.Reader) File {
	return File{name, func() (io.Reader, error) { return struct{ io.Reader }{r}, nil }}
}

// Codes returns the codes of the findings that reading can add to a report.
func Codes() []finding.Code { return nil }

// New returns the records of the files, one after another.
func New(options Options, files ...File) record.Source { return &source{options, files} }

type source struct {
	options Options
	files   []File
}

func (s *source) Read(_ context.Context, _ int, emit func(int, *record.Batch) error) (record.Info, error) {
	info := record.Info{Format: "lines", KeyType: s.options.KeyType, BlankUndecided: s.options.Blank == ""}
	for _, file := range s.files {
		info.Source = file.Name
		r, err := file.Open()
		if err != nil {
			return info, err
		}
		lines := bufio.NewScanner(r)
		lines.Buffer(nil, keys.MaxSize)
		var batch record.Batch
		for n := 1; lines.Scan(); n++ {
			if len(lines.Bytes()) == 0 {
				info.BlankLines++
				continue
			}
			key, err := s.options.KeyType.Append(nil, lines.Bytes())
			if err != nil {
				return info, fmt.Errorf("%s:%d: %w", file.Name, n, err)
			}
			if batch.AppendKey(key, record.Exact); len(batch.Data) > 1<<18 {
				if err := emit(0, &batch); err != nil {
					return info, err
				}
				batch.Reset()
			}
		}
		if err := lines.Err(); err != nil {
			return info, err
		}
		if err := emit(0, &batch); err != nil {
			return info, err
		}
	}
	return info, nil
}
