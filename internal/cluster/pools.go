package cluster

import (
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"
)

// A recordPool lends the same records to every batch, so each batch's are valid only until the next.
type recordPool struct{ records []kgo.Record }

func (p *recordPool) GetRecords(n int) []kgo.Record {
	p.records = slices.Grow(p.records[:0], n)
	return p.records[:n:n]
}

func (*recordPool) PutRecords([]kgo.Record) {}

// A reusingDecompressor writes each batch over the one before.
type reusingDecompressor struct {
	codecs kgo.Decompressor
	buffer []byte
}

func newDecompressor() *reusingDecompressor {
	d := &reusingDecompressor{}
	d.codecs = kgo.DefaultDecompressor(d)
	return d
}

func (d *reusingDecompressor) Decompress(src []byte, codec kgo.CompressionCodecType) (_ []byte, err error) {
	d.buffer, err = d.codecs.Decompress(src, codec)
	return d.buffer, err
}

func (d *reusingDecompressor) GetDecompressBytes([]byte, kgo.CompressionCodecType) []byte {
	return d.buffer
}

func (*reusingDecompressor) PutDecompressBytes([]byte) {}
