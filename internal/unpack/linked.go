//go:build !borrowunpack

package unpack

import (
	"bufio"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// NewReader returns the content of an archive. Closing it leaves the archive open.
func NewReader(format Format, archive io.Reader) (io.ReadCloser, error) {
	if format == Gzip {
		return gzip.NewReader(bufio.NewReaderSize(archive, 64<<10))
	}
	r, err := zstd.NewReader(archive, zstd.WithDecoderLowmem(false))
	if err != nil {
		return nil, err
	}
	return r.IOReadCloser(), nil
}
