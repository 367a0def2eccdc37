package partition

import (
	"encoding/binary"
	"hash/fnv"
)

const (
	murmurSeed       = 0x9747b28c
	murmurMultiplier = 0x5bd1e995
)

// murmur2 is 32-bit MurmurHash2 with Kafka's seed.
func murmur2(key []byte) uint32 {
	h := murmurSeed ^ uint32(len(key))
	for at := 0; at < len(key)-3; at += 4 {
		k := binary.LittleEndian.Uint32(key[at:at+4]) * murmurMultiplier
		h = h*murmurMultiplier ^ (k^k>>24)*murmurMultiplier
	}
	if tail := key[len(key)&^3:]; len(tail) > 0 {
		h = (h ^ paddedWord(tail)) * murmurMultiplier
	}
	h = (h ^ h>>13) * murmurMultiplier
	return h ^ h>>15
}

// floatMurmur2 is murmur2 as KafkaJS computed it before 2.0: products lose their low bits to
// floating point, and trailing bytes are mixed in twice.
func floatMurmur2(key []byte) uint32 {
	multiply := func(x uint32) uint32 {
		return uint32(int64(float64(int32(x)) * murmurMultiplier))
	}
	h := murmurSeed ^ uint32(len(key))
	for at := 0; at < len(key); at += 4 {
		k := multiply(paddedWord(key[at:]))
		h = multiply(h) ^ multiply(k^k>>24)
	}
	if tail := key[len(key)&^3:]; len(tail) > 0 {
		h = multiply(h ^ paddedWord(tail))
	}
	h = multiply(h ^ h>>13)
	return h ^ h>>15
}

func fnv1a(key []byte) uint32 {
	h := fnv.New32a()
	_, _ = h.Write(key) // a hash never fails
	return h.Sum32()
}

// lookup2 is Bob Jenkins's 1996 hash, seeded as erlang:phash2 seeds it for a binary.
func lookup2(key []byte) uint32 {
	const golden = 0x9e3779b9
	a, b, c := uint32(golden), uint32(golden), uint32(13*golden&0xffffffff)
	if len(key) == 0 {
		return c
	}
	length := uint32(len(key))
	for ; len(key) >= 12; key = key[12:] {
		a, b, c = jenkinsMix(a+paddedWord(key), b+paddedWord(key[4:]), c+paddedWord(key[8:]))
	}
	var tail [12]byte
	copy(tail[:], key)
	_, _, c = jenkinsMix(a+paddedWord(tail[:]), b+paddedWord(tail[4:]), c+paddedWord(tail[8:])<<8+length)
	return c
}

func jenkinsMix(a, b, c uint32) (uint32, uint32, uint32) {
	for _, shift := range [3][3]uint8{{13, 8, 13}, {12, 16, 5}, {3, 10, 15}} {
		a = (a - b - c) ^ c>>(shift[0]&31)
		b = (b - c - a) ^ a<<(shift[1]&31)
		c = (c - a - b) ^ b>>(shift[2]&31)
	}
	return a, b, c
}

// paddedWord reads a little-endian word, taking missing bytes as zero.
func paddedWord(b []byte) uint32 {
	if len(b) >= 4 {
		return binary.LittleEndian.Uint32(b)
	}
	var word uint32
	for i, c := range b {
		word |= uint32(c) << (8 * i & 31)
	}
	return word
}
