GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2

.PHONY: build test lint bench

build:
	CGO_ENABLED=0 go build -o bin/keyspread ./cmd/keyspread

test:
	go test ./...

lint: bin/golangci-lint
	bin/golangci-lint run ./...

bin/golangci-lint:
	GOBIN=$(CURDIR)/bin go install $(GOLANGCI_LINT)

bench: build
	go run ./bench $(BENCH)
