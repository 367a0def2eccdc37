package cli

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/keyspread/keyspread/assign"
	"github.com/keyspread/keyspread/internal/api"
	"github.com/keyspread/keyspread/internal/term"
)

func init() { addCommand(groupCapacity, newAssign) }

func newAssign() *cobra.Command {
	var (
		req           api.AssignRequest
		topics, leave []string
		in            input
		out           output
	)
	cmd := &cobra.Command{
		Use:   "assign [FILE...] -p N --consumers C",
		Short: "Show which consumer reads which partition",
		Long: `Show which consumer reads which partition under each of Kafka's assignors, who is left idle,
and what a join or a leave moves and stops.

Given keys, each consumer's share is its real load. A group file describes unequal
subscriptions, static members and what members own now:

  {"topics": {"orders": 12, "payments": 6},
   "members": [{"id": "a", "topics": ["orders"], "owned": {"orders": [0, 1]}},
               {"id": "b", "instance_id": "pod-1"}]}`,
		Example: `  keyspread assign -p 12 --consumers 5
  keyspread assign --topics 8 -p 10 --consumers 30
  keyspread assign --topics orders=12,payments=6 --consumers 4 --compare
  keyspread assign -p 12 --consumers 3 --join 1 --assignor cooperative-sticky
  keyspread assign --demo -p 12 --consumers 4
  keyspread assign --group-file group.json --leave b`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			req.Topics, req.Leave = strings.Join(topics, ","), strings.Join(leave, ",")
			if req.GroupFileName != "" {
				if err := readGroupFile(cmd, &req, args); err != nil {
					return err
				}
			}
			keys, err := in.open(cmd, args)
			if err != nil {
				return err
			}
			defer in.close()
			report, err := api.Assign(cmd.Context(), req, keys)
			if err != nil {
				return err
			}
			return out.print(cmd, report, report.Findings, func(p *term.Printer) { printAssign(p, report) })
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&req.Partitions, "partitions", "p", "", "each topic's partition `count`")
	flags.StringArrayVar(&topics, "topics", nil, "several topics: a `list` such as orders=12,payments=6, or how many have -p partitions")
	flags.StringVar(&req.Consumers, "consumers", "", "`number` of consumers in the group")
	flags.StringVar(&req.Assignor, "assignor", "", "`name`: range, roundrobin, sticky, cooperative-sticky, server-range or server-uniform (default range)")
	flags.StringVar(&req.GroupFileName, "group-file", "", "JSON `file` with the topics and members; - is standard input")
	flags.StringVar(&req.Join, "join", "", "show what happens when this `number` of consumers join")
	flags.StringArrayVar(&leave, "leave", nil, "show what happens when these `members` leave: their ids, or a count")
	flags.BoolVar(&req.Compare, "compare", false, "set all the assignors side by side")
	complete(cmd, "assignor", assign.Assignors())
	registerClientFlags(cmd, &req.ClientFields)
	in.register(cmd)
	out.register(cmd, api.AssignCodes())
	return cmd
}

// readGroupFile puts the file's text in the request. It reads one byte past the limit, which is then refused.
func readGroupFile(cmd *cobra.Command, req *api.AssignRequest, keyFiles []string) error {
	reader := cmd.InOrStdin()
	if req.GroupFileName == "-" {
		if slices.Contains(keyFiles, "-") {
			return usagef("standard input can be read only once")
		}
		req.GroupFileName = stdinName
		cmd.SetIn(strings.NewReader("")) // or the keys would be looked for there too
	} else {
		file, err := os.Open(req.GroupFileName)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }() // it was only read
		reader = file
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(reader, unicode.BOMOverride(transform.Nop)), assign.MaxFileSize+1))
	req.GroupFile = string(text)
	return err
}
