package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/keyspread/keyspread/internal/api"
	"github.com/keyspread/keyspread/internal/term"
)

func init() { addCommand(groupKeys, newLocate) }

func newLocate() *cobra.Command {
	var (
		req api.LocateRequest
		out output
	)
	cmd := &cobra.Command{
		Use:   "locate KEY... -p N",
		Short: "Show which partition a key lands on",
		Long: `Show which partition each key lands on, exactly as the producer's library computes it.

A key is hashed as it is typed, spaces included; '' is the empty key. Put keys that start
with a dash, such as negative numbers, after --.`,
		Example: `  keyspread locate user-42 -p 12
  keyspread locate user-42 -p 12 --explain --client librdkafka
  keyspread locate user-42 -p 12 --all-clients
  keyspread locate -p 12 --key-type long -- 1000 -1`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("give a key, as in 'keyspread locate user-42 -p 12'")
			}
			req.Keys = args
			report, err := api.Locate(req)
			if err != nil {
				return err
			}
			return out.print(cmd, report, report.Findings, func(p *term.Printer) { printLocate(p, report, len(args)) })
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&req.Partitions, "partitions", "p", "", "the topic's partition `count`")
	flags.BoolVar(&req.Explain, "explain", false, "show the bytes, hash, sign step and modulo")
	flags.BoolVar(&req.AllClients, "all-clients", false, "show each key under every client, and who disagrees")
	registerClientFlags(cmd, &req.ClientFields)
	registerKeyFlags(cmd, &req.KeyFields)
	out.register(cmd, api.LocateCodes())
	cmd.SetFlagErrorFunc(hintAtNegativeKeys)
	return cmd
}

// hintAtNegativeKeys explains the error that a key such as -1 causes by looking like a flag.
func hintAtNegativeKeys(_ *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		if word := unknown.GetSpecifiedShortnames(); strings.IndexAny(word, "0123456789.") == 0 {
			return fmt.Errorf("-%[1]s reads as a flag; put the flags first and the keys after --, as in 'keyspread locate -p 12 -- -%[1]s'", word)
		}
	}
	return err
}
