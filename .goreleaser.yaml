version: 2
project_name: keyspread

before:
  hooks:
    - mkdir -p bin/completions
    - sh -c 'for shell in bash zsh fish powershell; do go run ./cmd/keyspread completion $shell > bin/completions/keyspread.$shell; done'

builds:
  - main: ./cmd/keyspread
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/keyspread/keyspread/internal/cli.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*
      - src: bin/completions/*
        dst: completions

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  disable: true
