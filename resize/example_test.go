package resize_test

import (
	"fmt"
	"log"

	"github.com/keyspread/keyspread/resize"
)

func Example() {
	report, err := resize.Analyze(nil, resize.Options{From: 12, To: []int{16}, Topic: resize.Topic{Name: "orders.v1"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Summary)
	fmt.Println(report.Commands[0].Text)
	// Output:
	// Going from 12 to 16 partitions moves 75% of keys.
	// kafka-topics.sh --bootstrap-server localhost:9092 --alter --topic 'orders\.v1' --partitions 16
}
