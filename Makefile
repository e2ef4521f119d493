MODULES := . generated test

# Two packages at a time, since generated ones are large. make lint runs go vet.
GO_TEST := go test -p=2 -vet=off -ldflags=-w

# A test that reads the public CRDs says so in its name. testenv.Shared sees to that.
NEEDS_SHARED := Shared|Corpus
SHARED := $(abspath $(or $(CRDLOOM_SHARED),../shared))
# Naming these spares linking every other package's tests a second time.
INTERNAL_WITH_SHARED = $(sort $(dir $(shell grep -rlE '^func Test\w*($(NEEDS_SHARED))' ./internal)))
# With the variable set, a test that misses a file fails where it would skip.
test-shared corpus: export CRDLOOM_SHARED := $(SHARED)

.PHONY: help build dist example generate quick golden test test-shared corpus has-shared fuzz lint bench

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-12s %s\n", $$1, $$2 }' Makefile

build: ## Build the command, as bin/gen
	go build -ldflags=-w -o bin/gen ./cmd/gen

dist: ## Build archives for Linux, macOS and Windows, with checksums, in bin/dist
	scripts/dist.sh bin/dist $(PLATFORMS)

example: ## Generate Go from crds/, and run a program that imports it
	go -C generated generate .
	go -C generated run ./example

generate: ## Regenerate all of generated/
	go -C generated generate .

quick: build ## Run the unit and golden tests, which start no server
	$(GO_TEST) -short -skip='$(NEEDS_SHARED)' ./...
	cd test && $(GO_TEST) -short ./golden

golden: build ## Rewrite the expected files of the golden cases
	cd test && $(GO_TEST) ./golden -update

test: build ## Run every test that needs only this repository
	@scripts/tools.sh >/dev/null
	$(GO_TEST) -skip='$(NEEDS_SHARED)' ./...
	cd generated && $(GO_TEST) ./...
	cd test && $(GO_TEST) -count=1 -timeout=30m -skip='$(NEEDS_SHARED)' ./...

test-shared: build has-shared ## Run the other tests, on a sample of the public CRDs in ../shared
	@scripts/tools.sh >/dev/null
	$(GO_TEST) -run='$(NEEDS_SHARED)' $(INTERNAL_WITH_SHARED)
	cd test && $(GO_TEST) -count=1 -timeout=30m -run='$(NEEDS_SHARED)' ./...

corpus: build has-shared ## Run the slow tests, on all of the public CRDs
	@scripts/tools.sh >/dev/null
	CRDLOOM_CORPUS=1 $(GO_TEST) -count=1 -timeout=1h -v -run=Corpus ./...
	cd test && CRDLOOM_CORPUS=1 $(GO_TEST) -p=1 -count=1 -timeout=3h -v -run=Corpus ./...

has-shared:
	@test -d "$(SHARED)/corpus" || { \
		echo "the public CRDs are not in $(SHARED); put them there, or set CRDLOOM_SHARED (see docs/testing.md)" >&2; exit 1; }

fuzz: ## Fuzz the way from bytes to generated files, and the JSON codec, for a minute each
	go test . -run='^$$' -fuzz=FuzzGenerate -fuzztime=1m
	go test ./templates/jsoncodec -run='^$$' -fuzz=FuzzCodec -fuzztime=1m

# golangci-lint's cache is keyed on content but holds absolute paths. Shared, it would report another
# checkout's files, which no exclusion matches.
lint: export GOLANGCI_LINT_CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/crdloom-lint$(CURDIR)
lint: ## Run go vet and golangci-lint
	@scripts/helm-engine.sh bin/helm-engine
	@PATH="$$(scripts/tools.sh lint):$$PATH"; for module in $(MODULES) bin/helm-engine; do \
		echo "lint $$module"; (cd $$module && go vet ./... && golangci-lint run ./...) || exit 1; \
	done

bench: build ## Print each speed figure beside its baseline
	cd test && $(GO_TEST) -p=1 -timeout=2h -run='^$$' -bench=. -benchtime=1x ./...
