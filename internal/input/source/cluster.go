package source

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	_ "k8s.io/client-go/plugin/pkg/client/auth" // The auth providers that kubectl has, such as oidc.
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/crdloom/crdloom/internal/diag"
)

// pageSize keeps an answer small, though one CRD can take megabytes.
const pageSize = 50

// cluster is the CRDs of a kubeconfig context, or of the current one. Its snapshot
// has one line of JSON for each, without what differs between two installations
// of the same CRD, so that the digest changes only with the definitions.
type cluster struct{ context string }

type storedDefinition struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name string `json:"name"`
	} `json:"metadata"`
	Spec map[string]json.RawMessage `json:"spec"`
}

func (c cluster) fetch(ctx context.Context, _ string) (snapshot, error) {
	client, server, err := c.connect()
	if err != nil {
		return snapshot{}, err
	}
	address := server.JoinPath("apis/apiextensions.k8s.io/v1/customresourcedefinitions")
	lines, err := listAll(ctx, client, address, "customresourcedefinitions", pageSize, func(item storedDefinition) (string, []byte, error) {
		line, err := item.line()
		return item.Metadata.Name, line, err
	})
	var sorted [][]byte
	for _, name := range slices.Sorted(maps.Keys(lines)) {
		sorted = append(sorted, lines[name])
	}
	return snapshot{content: bytes.Join(sorted, nil)}, err
}

func (c cluster) connect() (*http.Client, *url.URL, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	// Migration would write to the user's home folder.
	rules.MigrationRules, rules.WarnIfAllMissing = nil, false
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: c.context})
	kubeconfig, err := loader.RawConfig()
	if err != nil {
		return nil, nil, err
	}
	if c.context != "" && kubeconfig.Contexts[c.context] == nil {
		return nil, nil, fmt.Errorf("the kubeconfig has no context %q%s", c.context, diag.Suggest(c.context, slices.Sorted(maps.Keys(kubeconfig.Contexts))))
	}
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, nil, errors.New("found no kubeconfig with a current context; set KUBECONFIG, or write cluster:CONTEXT")
	} else if err != nil {
		return nil, nil, err
	}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return stallGuard{next} })
	server, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, nil, err
	}
	client, err := rest.HTTPClientFor(config)
	return client, server, err
}

// listAll returns what encode makes of each item of a resource, by the key that it gives.
func listAll[Item any](ctx context.Context, client *http.Client, address *url.URL, resource string, limit int, encode func(Item) (string, []byte, error)) (map[string][]byte, error) {
	for attempt := 1; ; attempt++ {
		items, err := listPages(ctx, client, *address, limit, encode)
		var status statusError
		switch errors.As(err, &status); {
		case status.code == http.StatusGone && attempt < maxAttempts:
			// The server has dropped the state that the earlier pages came from.
		case status.code == http.StatusUnauthorized:
			return nil, fmt.Errorf("%w; log in to the cluster again", err)
		case status.code == http.StatusForbidden:
			return nil, fmt.Errorf("%w; the user needs permission to list %s in the whole cluster", err, resource)
		case err != nil:
			return nil, fmt.Errorf("listing %s at %s: %w", resource, address.Host, err)
		default:
			return items, nil
		}
	}
}

func listPages[Item any](ctx context.Context, client *http.Client, address url.URL, limit int, encode func(Item) (string, []byte, error)) (map[string][]byte, error) {
	query := url.Values{"limit": {strconv.Itoa(limit)}}
	items := map[string][]byte{}
	var pages pager
	for size := 0; ; {
		address.RawQuery = query.Encode()
		body, err := get(ctx, client, address.String())
		if err != nil {
			return nil, err
		}
		var page struct {
			Metadata struct{ Continue string }
			Items    []Item
		}
		if json.Unmarshal(body.content, &page) != nil || page.Items == nil {
			return nil, errors.New("the answer is not a list of them; check the server in the kubeconfig")
		}
		for _, item := range page.Items {
			key, content, err := encode(item)
			if err != nil {
				return nil, err
			}
			size += len(content)
			if size > maxFileSize {
				return nil, fmt.Errorf("they are larger than the limit of %d MiB; save those that you need with kubectl get", maxFileSize>>20)
			}
			items[key] = content
		}
		if page.Metadata.Continue == "" {
			return items, nil
		}
		if err := pages.turn(page.Metadata.Continue, len(items)); err != nil {
			return nil, err
		}
		query.Set("continue", page.Metadata.Continue)
	}
}

func (d storedDefinition) line() ([]byte, error) {
	d.APIVersion, d.Kind = "apiextensions.k8s.io/v1", "CustomResourceDefinition"
	if stored, ok := d.Spec["conversion"]; ok {
		// A webhook's address and certificates belong to the installation.
		var conversion struct {
			Strategy string `json:"strategy"`
		}
		err := json.Unmarshal(stored, &conversion)
		if err == nil {
			d.Spec["conversion"], err = json.Marshal(conversion)
		}
		if err != nil {
			return nil, err
		}
	}
	line, err := json.Marshal(d)
	return append(line, '\n'), err
}

// list names a file after each CRD, so that a message says which one it means.
func (c cluster) list(got snapshot, diags *diag.List) (listing, error) {
	var entries []entry
	for line := range bytes.Lines(got.content) {
		_, rest, _ := bytes.Cut(line, []byte(`"name":"`))
		crd, _, _ := bytes.Cut(rest, []byte(`"`))
		name := "cluster:" + c.context + "//" + string(crd)
		entries = append(entries, entry{File: inMemory(name, line)})
	}
	if len(entries) == 0 {
		diags.Warnf(diag.Position{File: "cluster:" + c.context}, "the cluster has no CRDs")
	}
	return listing{entries: entries}, nil
}
