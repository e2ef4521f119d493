MODULES := . generated test

# Two packages at a time, since generated ones are large. make lint runs go vet.
GO_TEST := go test -p=2 -vet=off -ldflags=-w

.PHONY: help build example generate test corpus fuzz lint bench

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-9s %s\n", $$1, $$2 }' Makefile

build: ## Build the command, as bin/gen
	go build -o bin/gen ./cmd/gen

example: ## Generate Go from crds/, and run a program that imports it
	go -C generated generate .
	go -C generated run ./example

generate: ## Regenerate all of generated/
	go -C generated generate .

test: build ## Run the tests, with a sample of the public CRDs if they are at hand
	@scripts/tools.sh >/dev/null
	$(GO_TEST) ./...
	cd generated && $(GO_TEST) ./...
	cd test && $(GO_TEST) -count=1 -timeout=30m ./...

corpus: build ## Run the tests on all of the public CRDs
	@scripts/tools.sh >/dev/null
	cd test && CRDLOOM_CORPUS=1 $(GO_TEST) -p=1 -count=1 -timeout=3h -v -run=Corpus ./...

fuzz: ## Fuzz the way from bytes to generated files, for a minute
	go test ./internal/pipeline -run='^$$' -fuzz=FuzzGenerate -fuzztime=1m

# golangci-lint's cache is keyed on content but holds absolute paths. Shared, it would report another
# checkout's files, which no exclusion matches.
lint: export GOLANGCI_LINT_CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/crdloom-lint$(CURDIR)
lint: ## Run go vet and golangci-lint
	@PATH="$$(scripts/tools.sh lint):$$PATH"; for module in $(MODULES); do \
		echo "lint $$module"; (cd $$module && go vet ./... && golangci-lint run ./...) || exit 1; \
	done

bench: build ## Print each speed figure beside its baseline
	cd test && $(GO_TEST) -p=1 -timeout=2h -run='^$$' -bench=. -benchtime=1x ./...
