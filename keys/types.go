package keys

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"slices"
)

// Type names a way to serialize a key.
type Type string

// The key types. Hex and Base64 spell out raw bytes; the rest follow the serializer of that name.
const (
	String     Type = "string"
	Long       Type = "long"
	Int        Type = "int"
	Short      Type = "short"
	Float      Type = "float"
	Double     Type = "double"
	Boolean    Type = "boolean"
	UUID       Type = "uuid"
	Hex        Type = "hex"
	Base64     Type = "base64"
	JSONString Type = "json-string"
	AvroString Type = "avro-string"
	AvroLong   Type = "avro-long"
	AvroInt    Type = "avro-int"
)

// A codec converts between a key's text and its bytes. Each direction reports whether its input was valid.
type codec struct {
	typ      Type
	expects  string // completes "key X is not ..."
	framable bool   // whether a schema id may precede the bytes
	encode   func(dst, text []byte) ([]byte, bool)
	decode   func(key []byte) (string, bool)
}

var codecs = []codec{
	{String, "text", true, appendVerbatim, readVerbatim},
	{Long, "a long, a whole number of 64 bits", false, bigEndianEncoder(8), bigEndianDecoder(8)},
	{Int, "an int, a whole number of 32 bits", false, bigEndianEncoder(4), bigEndianDecoder(4)},
	{Short, "a short, a whole number of 16 bits", false, bigEndianEncoder(2), bigEndianDecoder(2)},
	{Float, "a float such as 1.5", false, appendFloat, readFloat},
	{Double, "a double such as 1.5", false, appendDouble, readDouble},
	{Boolean, "true or false", false, appendBoolean, readBoolean},
	{UUID, "a UUID such as 123e4567-e89b-12d3-a456-426614174000", false, appendUUID, readVerbatim},
	{Hex, "pairs of hex digits such as 00ff2a", true, appendHex, readHex},
	{Base64, "base64 such as AP8q", true, appendBase64, readBase64},
	{JSONString, "valid UTF-8", true, appendJSONString, readJSONString},
	{AvroString, "valid UTF-8", true, appendAvroString, readAvroString},
	{AvroLong, "a long, a whole number of 64 bits", true, zigzagEncoder(64), readZigzag},
	{AvroInt, "an int, a whole number of 32 bits", true, zigzagEncoder(32), readZigzag},
}

// Types returns every key type.
func Types() []Type {
	types := make([]Type, len(codecs))
	for i := range codecs {
		types[i] = codecs[i].typ
	}
	return types
}

func appendVerbatim(dst, text []byte) ([]byte, bool) { return append(dst, text...), true }

func readVerbatim(key []byte) (string, bool) { return string(key), true }

func appendBoolean(dst, text []byte) ([]byte, bool) {
	if bytes.EqualFold(text, []byte("true")) {
		return append(dst, 1), true
	}
	return append(dst, 0), bytes.EqualFold(text, []byte("false"))
}

func readBoolean(key []byte) (string, bool) {
	if string(key) == "\x01" {
		return "true", true
	}
	return "false", string(key) == "\x00"
}

// appendUUID follows UUIDSerializer, which sends the lower-case text and not 16 bytes.
func appendUUID(dst, text []byte) ([]byte, bool) {
	const layout = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"
	if len(text) != len(layout) {
		return dst, false
	}
	dst = slices.Grow(dst, len(layout))
	for i, c := range text {
		if 'A' <= c && c <= 'F' {
			c += 'a' - 'A'
		}
		digit := '0' <= c && c <= '9' || 'a' <= c && c <= 'f'
		if layout[i] == '-' && c != '-' || layout[i] == 'x' && !digit {
			return dst, false
		}
		dst = append(dst, c)
	}
	return dst, true
}

func appendHex(dst, text []byte) ([]byte, bool) {
	dst, err := hex.AppendDecode(dst, bytes.TrimPrefix(text, []byte("0x")))
	return dst, err == nil
}

func readHex(key []byte) (string, bool) { return hex.EncodeToString(key), true }

// appendBase64 takes either alphabet, padded or not: they never give one text two meanings.
func appendBase64(dst, text []byte) ([]byte, bool) {
	encoding := base64.RawStdEncoding
	if bytes.ContainsAny(text, "-_") {
		encoding = base64.RawURLEncoding
	}
	dst, err := encoding.AppendDecode(dst, bytes.TrimRight(text, "="))
	return dst, err == nil
}

func readBase64(key []byte) (string, bool) { return base64.StdEncoding.EncodeToString(key), true }
