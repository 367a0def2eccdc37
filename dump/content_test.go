package dump

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/keyspread/keyspread/keys"
	"github.com/keyspread/keyspread/record"
)

func numbered(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "user-%d\n", i*7919)
	}
	return text.String()
}

func compress(t *testing.T, kind, text string) string {
	var packed bytes.Buffer
	var w io.WriteCloser = gzip.NewWriter(&packed)
	if kind == "zstd" {
		w, _ = zstd.NewWriter(&packed)
	}
	if _, err := io.WriteString(w, text); errors.Join(err, w.Close()) != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func TestArchives(t *testing.T) {
	for _, kind := range []string{"gzip", "zstd"} {
		t.Run(kind, func(t *testing.T) {
			packed := compress(t, kind, numbered(20_000))
			if got := read(t, Options{}, "f", packed+packed, 5000); len(got.Rows) != 40_000 || got.Rows[39_999] != "user-158372081" {
				t.Errorf("two in a row gave %d rows, %s", len(got.Rows), got.Err)
			}
			for _, size := range []int{2, 3, 5, 100, len(packed) / 2, len(packed) - 1} {
				if got := read(t, Options{}, "f", packed[:size], 5000, 9000); got.Err != "f: the "+kind+" archive is truncated" {
					t.Errorf("the first %d bytes gave %q", size, got.Err)
				}
			}
			if got := read(t, Options{}, "F.CSV.gz", compress(t, kind, utf8Mark+"user_id\nann\n")); strings.Join(got.Rows, "|") != "ann" {
				t.Errorf("a table gave %+v", got)
			}
		})
	}
}

// endless repeats one byte.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	p[0] = byte(e)
	for n := 1; n < len(p); n *= 2 {
		copy(p[n:], p[:n])
	}
	return len(p), nil
}

func TestEndlessRecordsAreRefused(t *testing.T) {
	for start, want := range map[string]string{
		"":                       "f:1: " + keys.ErrTooLong.Error(),
		"a\nb\n":                 "f:3: " + keys.ErrTooLong.Error(),
		"key,v\na,\"":            "f:2: " + errRecordTooLong.Error(),
		"{\"key\":1}\n{\"v\":\"": "f:2: " + errRecordTooLong.Error(),
	} {
		if got := collect(New(Options{}, Stream("f", io.MultiReader(strings.NewReader(start), endless('x')))), 2); got.Err != want {
			t.Errorf("after %q: got %q, want %q", start, got.Err, want)
		}
	}
}

func TestKeyLimitIsExact(t *testing.T) {
	for _, frame := range []string{"a\n%s\r\nb\n", "key,v\na,1\n%s,1\nb,1\n", `{"key":"a"}{"key":"%s"}{"key":"b"}`} {
		for extra, wantRows := range []int{3, 0} {
			got := collect(New(Options{}, file("f", fmt.Sprintf(frame, strings.Repeat("k", keys.MaxSize+extra)))), 2)
			if len(got.Rows) != wantRows || strings.Contains(got.Err, keys.ErrTooLong.Error()) != (extra > 0) {
				t.Errorf("%q with %d too many: %d rows, %q", frame, extra, len(got.Rows), got.Err)
			}
		}
	}
}

func TestFirstRecordLongerThanTheHead(t *testing.T) {
	got := read(t, Options{}, "f", `{"value":"`+strings.Repeat("v", 5*headSize)+`","key":"a"}{"key":"b"}`, 9000)
	if strings.Join(got.Rows, "|") != "a|b" {
		t.Errorf("got %+v", got)
	}
}

func TestFileThatShrinks(t *testing.T) {
	path := filepath.Join(t.TempDir(), "keys")
	if err := os.WriteFile(path, []byte(numbered(50_000)), 0o600); err != nil {
		t.Fatal(err)
	}
	source := New(Options{}, File{"f", func() (io.Reader, error) { return os.Open(path) }})
	_, err := source.Read(t.Context(), 1, func(int, *record.Batch) error { return os.Truncate(path, 100_000) })
	if !errors.Is(err, errShrank) {
		t.Errorf("got %v", err)
	}
}

func TestSilentPipeHoldsNothingUp(t *testing.T) {
	silent, end := io.Pipe()
	defer func() { _ = end.Close() }()
	after := func(text string) record.Source {
		return New(Options{}, Stream("f", io.MultiReader(strings.NewReader(text), silent)))
	}
	if got := collect(after("a\n\x00\n"+numbered(20_000)), 2); !strings.HasPrefix(got.Err, "f:2: ") {
		t.Errorf("an error gave %q", got.Err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	_, err := after(numbered(20_000)).Read(ctx, 2, func(int, *record.Batch) error {
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gave %v", err)
	}
}

func TestSeveralFiles(t *testing.T) {
	placed, counted := file("a", "key,partition,bytes\nx,1,10\n"), file("b", "key,count\ny,2\n")
	got := collect(New(Options{}, placed, file("empty", ""), placed), 1)
	if rows := strings.Join(got.Rows, "|"); rows != "x 10B p1|x 10B p1" || got.Info.Format != "csv" {
		t.Errorf("an empty file changed the columns: %+v", got)
	}
	got = collect(New(Options{}, placed, counted, Stream("c", strings.NewReader("z"))), 1)
	if rows := strings.Join(got.Rows, "|"); rows != "x|y x2|z" || !got.Info.Findings.Has(CodeColumnsDiffer) ||
		got.Info.Source != "a, b and c" || got.Info.Format != "csv+lines" {
		t.Errorf("got %+v", got)
	}
	got = collect(New(Options{}, file("a", `{"key":"x","n":1,"v":2}`+strings.Repeat(`{"key":"x"}`, 99)), file("b", `{"Key":"y"}`)), 1)
	if got.Rows[len(got.Rows)-1] != "y" {
		t.Errorf("one file's members were looked for in another: %+v", got)
	}
}

func TestProgressAddsUpToTheStoredSize(t *testing.T) {
	plain := numbered(40_000)
	packed := compress(t, "gzip", plain)
	var total atomic.Int64
	options := Options{Progress: func(n int64) { total.Add(n) }}
	got := collect(New(options, file("a", plain), file("b", packed), file("c", "k"), Stream("d", strings.NewReader(plain))), 2)
	if want := int64(2*len(plain) + len(packed) + 1); got.Err != "" || total.Load() != want {
		t.Errorf("got %d, want %d; %s", total.Load(), want, got.Err)
	}
}
