package partition_test

import (
	"fmt"

	"github.com/keyspread/keyspread/partition"
)

func Example() {
	key := []byte("TT0124")
	for _, name := range []string{"java", "librdkafka"} {
		client, _ := partition.LookupClient(name)
		if p, hashed := client.Partition(key, 15); hashed {
			fmt.Println(client, p)
		}
	}
	// Output:
	// Java (murmur2) 10
	// librdkafka (crc32) 9
}
