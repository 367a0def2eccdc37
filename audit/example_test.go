package audit_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/keyspread/keyspread/audit"
	"github.com/keyspread/keyspread/dump"
	"github.com/keyspread/keyspread/profile"
)

func Example() {
	const records = "key,partition\nalice,11\nbob,8\ncarol,11\ndave,8\nerin,6\nfrank,5\n"
	source := dump.New(dump.Options{Partition: "partition"}, dump.Stream("users.csv", strings.NewReader(records)))
	keys, err := profile.Build(context.Background(), source, profile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	report, err := audit.Analyze(audit.Topic{Profile: keys, Partitions: 12})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Summary)
	// Output: Consistent: crc32 on 12 partitions explains where all 6 keys are.
}
