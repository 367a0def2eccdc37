package sizing_test

import (
	"fmt"
	"log"

	"github.com/keyspread/keyspread/sizing"
)

func ExampleSize() {
	report, err := sizing.Size(sizing.Options{Throughput: 5e12 / 86400, Topic: sizing.Topic{Name: "orders"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Summary)
	fmt.Println(report.Command)
	// Output:
	// Create 6 partitions for 57.9 MB/s at 10 MB/s a partition. That runs at 96% on average; a 2x peak needs 12.
	// kafka-topics.sh --bootstrap-server localhost:9092 --create --topic orders --partitions 6 --replication-factor 3
}
