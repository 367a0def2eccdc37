package keys_test

import (
	"fmt"

	"github.com/keyspread/keyspread/keys"
	"github.com/keyspread/keyspread/partition"
)

// A new schema id moves a key, though its body is unchanged.
func ExampleSerializer_WithSchemaID() {
	avro, _ := keys.NewSerializer(keys.AvroString)
	for _, id := range []int32{41, 42} {
		framed, _ := avro.WithSchemaID(id)
		key, _ := framed.Append(nil, []byte("cust-7"))
		fmt.Printf("%x on partition %d\n", key, partition.Murmur2.Partition(key, 12))
	}
	// Output:
	// 00000000290c637573742d37 on partition 0
	// 000000002a0c637573742d37 on partition 10
}
