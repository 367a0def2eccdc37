package dump_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/keyspread/keyspread/dump"
	"github.com/keyspread/keyspread/record"
)

func Example() {
	table := strings.NewReader("Tenant;Orders\nacme;75\nglobex;12\n")
	source := dump.New(dump.Options{Key: []string{"tenant"}, Count: "orders"}, dump.Stream("orders", table))
	info, err := source.Read(context.Background(), 1, func(_ int, batch *record.Batch) error {
		for i := range batch.Keys {
			fmt.Printf("%s %d\n", batch.Key(i), batch.Count(i))
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(info.Format)
	// Output:
	// acme 75
	// globex 12
	// csv
}
