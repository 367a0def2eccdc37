package cli

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/keyspread/keyspread/partition"
)

func TestLocateStreamsEveryRowInOrder(t *testing.T) {
	var dump, want strings.Builder
	dump.WriteString("key,partition\n")
	for i := range 60_000 {
		key := fmt.Sprint("user-", i)
		p := partition.FNV1a.Partition([]byte(key), 12)
		fmt.Fprintf(&dump, "%s,%d\n", key, p)
		fmt.Fprintf(&want, "%d\t%s\n", p, key)
	}
	var got, problems strings.Builder
	code := Run(t.Context(), []string{"locate", "-p", "12"}, iotest.HalfReader(strings.NewReader(dump.String())), &got, &problems)
	if code != exitDone || got.String() != want.String() {
		t.Errorf("exit %d with %d bytes, want %d: %s", code, got.Len(), want.Len(), problems.String())
	}
}

func BenchmarkLocateFile(b *testing.B) {
	var dump []byte
	for i := range 1_000_000 {
		dump = fmt.Appendf(dump, "customer-%d\n", i)
	}
	b.SetBytes(int64(len(dump)))
	for b.Loop() {
		if code := Run(b.Context(), []string{"locate", "-p", "12"}, bytes.NewReader(dump), io.Discard, io.Discard); code != exitDone {
			b.Fatal("exit", code)
		}
	}
}
