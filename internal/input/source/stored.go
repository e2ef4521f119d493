package source

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"path"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

// objectsPerPage is kubectl's number.
const objectsPerPage = 500

// Resource is one version of a kind, as the path of a request has it.
type Resource struct{ Group, Version, Plural string }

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
		name := resource.Plural + "." + resource.Group
		if isRead[name] {
			continue
		}
		address := server.JoinPath("apis", resource.Group, resource.Version, resource.Plural)
		items, err := listAll(ctx, client, address, name, objectsPerPage, func(item json.RawMessage) (string, []byte, error) {
			var object struct {
				Metadata struct{ Namespace, Name string }
			}
			err := json.Unmarshal(item, &object)
			return path.Join(object.Metadata.Namespace, object.Metadata.Name), item, err
		})
		if status, _ := errors.AsType[statusError](err); status.code == http.StatusNotFound {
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
