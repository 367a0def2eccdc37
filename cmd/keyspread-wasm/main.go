//go:build js && wasm

// Command keyspread-wasm is the core of the static site. It runs in a Web Worker, and defines one function:
//
//	keyspread(name, body, file, done)
//
// The file is null, or an object with a name and a read(most) that returns the next bytes, none at the end,
// or the reason as a string if it fails. The reply is passed to done as JSON text.
package main

import (
	"context"
	"errors"
	"io"
	"syscall/js"

	"github.com/keyspread/keyspread/dump"
	"github.com/keyspread/keyspread/internal/api"
	"github.com/keyspread/keyspread/profile"
)

func main() {
	service := api.NewService(api.Limits{
		Profiles:      3,
		Profile:       profile.Options{NoSpill: true, MaxMemory: 800_000_000},
		GeneratedKeys: 10_000_000,
	})
	js.Global().Set("keyspread", js.FuncOf(func(_ js.Value, args []js.Value) any {
		call, file, done := api.Call{Name: args[0].String(), Body: []byte(args[1].String())}, args[2], args[3]
		if file.Truthy() {
			call.File = new(dump.Stream(file.Get("name").String(), fileReader{file}))
		}
		go func() {
			reply, _ := service.Do(context.Background(), call)
			done.Invoke(string(reply))
		}()
		return nil
	}))
	select {}
}

// A fileReader pulls a file from the browser piece by piece, so that it is never held whole.
type fileReader struct{ file js.Value }

func (r fileReader) Read(p []byte) (int, error) {
	piece := r.file.Call("read", len(p))
	if piece.Type() == js.TypeString {
		return 0, errors.New(piece.String())
	}
	n := js.CopyBytesToGo(p, piece)
	if n == 0 && len(p) > 0 {
		return 0, io.EOF
	}
	return n, nil
}
