package source

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"

	"github.com/crdloom/crdloom/internal/diag"
)

// openAPIPath follows the context in cluster:CONTEXT//openapi.
const openAPIPath = "openapi"

// clusterOpenAPI is the OpenAPI v3 documents of a cluster. Its snapshot is a tar with one for each group and version.
type clusterOpenAPI struct{ cluster }

// groupVersionPath leaves out the documents that describe only discovery, such as apis/apps.
var groupVersionPath = regexp.MustCompile(`^(api|apis/[a-z0-9][-a-z0-9.]*)/[a-z][-a-z0-9]*$`)

func (c clusterOpenAPI) fetch(ctx context.Context, _ string) (got snapshot, err error) {
	client, server, err := c.connect()
	if err != nil {
		return got, err
	}
	getJSON := func(path string) ([]byte, error) {
		address := server.JoinPath("openapi/v3", path)
		body, err := get(ctx, client, address.String())
		if status, _ := errors.AsType[statusError](err); status.code == http.StatusUnauthorized {
			return nil, fmt.Errorf("%w; log in to the cluster again", err)
		} else if err != nil {
			return nil, fmt.Errorf("reading %s at %s: %w", address.Path, address.Host, err)
		} else if !json.Valid(body.content) {
			return nil, fmt.Errorf("the answer for %s is not JSON; check the server in the kubeconfig", address.Path)
		}
		return body.content, nil
	}
	body, err := getJSON("")
	if err != nil {
		return got, err
	}
	var index struct{ Paths map[string]struct{} }
	if json.Unmarshal(body, &index) != nil || len(index.Paths) == 0 {
		return got, errors.New("the server lists no OpenAPI v3 document; that takes Kubernetes 1.24 or later")
	}
	var documents []entry
	for _, path := range slices.Sorted(maps.Keys(index.Paths)) {
		if groupVersionPath.MatchString(path) {
			documents = append(documents, entry{path: openAPIPath + "/" + path + ".json", File: File{Read: func() ([]byte, error) { return getJSON(path) }}})
		}
	}
	got.content, err = pack(documents)
	return got, err
}

func (c clusterOpenAPI) list(got snapshot, _ *diag.List) (listing, error) {
	return listSnapshot("cluster:"+c.context, got, openAPIPath)
}
