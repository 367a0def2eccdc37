package profile

import (
	"errors"
	"os"
)

// createTemp fails, since a browser has no files. Leaving their code out makes the download smaller.
func createTemp(string) (*os.File, error) { return nil, errors.ErrUnsupported }
