package source

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"path"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

// objectsPerPage is kubectl's number.
const objectsPerPage = 500

// Resource is one version of a kind, as the path of a request has it.
type Resource struct{ Group, Version, Plural, Kind string }

// IsCluster reports whether an input is cluster: or cluster:CONTEXT.
func IsCluster(input string) bool { return strings.HasPrefix(input, "cluster:") }

// StoredObjects returns a file for each object in a cluster, from all namespaces. It reads each kind
// at the first of its versions that the cluster has. Neither the lock nor the cache sees the objects.
func StoredObjects(ctx context.Context, input string, resources []Resource, diags *diag.List) []File {
	client, server, err := cluster{context: strings.TrimPrefix(input, "cluster:")}.connect()
	if err != nil {
		diags.Errorf(diag.Position{File: input}, "%v", err)
		return nil
	}
	var files []File
	isRead := map[string]bool{}
	for _, resource := range resources {
		name := strings.TrimSuffix(resource.Plural+"."+resource.Group, ".")
		if isRead[name] {
			continue
		}
		address := server.JoinPath("apis", resource.Group, resource.Version, resource.Plural)
		if resource.Group == "" {
			address = server.JoinPath("api", resource.Version, resource.Plural)
		}
		items, err := listAll(ctx, client, address, name, objectsPerPage, resource.complete)
		// Some kinds, such as TokenReview, are only ever created.
		if status, _ := errors.AsType[statusError](err); status.code == http.StatusNotFound || status.code == http.StatusMethodNotAllowed {
			continue
		} else if err != nil {
			diags.Errorf(diag.Position{File: input}, "%v", err)
			return nil
		}
		isRead[name] = true
		for key, content := range items {
			file := inMemory(input+"//"+name+"/"+key, content)
			file.Input, file.IsStored = input, true
			files = append(files, file)
		}
	}
	return eachOnce(files)
}

// complete returns an item's namespace and name, and the item with the apiVersion and kind that a built-in list leaves out.
func (r Resource) complete(item map[string]json.RawMessage) (key string, object []byte, err error) {
	var metadata struct{ Namespace, Name string }
	if err := json.Unmarshal(item["metadata"], &metadata); err != nil {
		return "", nil, err
	}
	item["apiVersion"], item["kind"] = []byte(strconv.Quote(path.Join(r.Group, r.Version))), []byte(strconv.Quote(r.Kind))
	object, err = json.Marshal(item)
	return path.Join(metadata.Namespace, metadata.Name), object, err
}
