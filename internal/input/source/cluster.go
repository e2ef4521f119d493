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
	for attempt := 1; ; attempt++ {
		content, err := listDefinitions(ctx, client, server)
		var status statusError
		switch errors.As(err, &status); {
		case status.code == http.StatusGone && attempt < maxAttempts:
			// The server has dropped the state that the earlier pages came from.
		case status.code == http.StatusUnauthorized:
			return snapshot{}, fmt.Errorf("%w; log in to the cluster again", err)
		case status.code == http.StatusForbidden:
			return snapshot{}, fmt.Errorf("%w; the user needs permission to list customresourcedefinitions", err)
		case err != nil:
			return snapshot{}, fmt.Errorf("listing the CRDs at %s: %w", server.Host, err)
		default:
			return snapshot{content: content}, nil
		}
	}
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

func listDefinitions(ctx context.Context, client *http.Client, server *url.URL) ([]byte, error) {
	address := server.JoinPath("apis/apiextensions.k8s.io/v1/customresourcedefinitions")
	query := url.Values{"limit": {strconv.Itoa(pageSize)}}
	lines := map[string][]byte{}
	for size := 0; ; {
		address.RawQuery = query.Encode()
		body, err := get(ctx, client, address.String())
		if err != nil {
			return nil, err
		}
		var page struct {
			Kind     string
			Metadata struct{ Continue string }
			Items    []storedDefinition
		}
		if json.Unmarshal(body, &page) != nil || page.Kind != "CustomResourceDefinitionList" {
			return nil, errors.New("the answer is not a list of CRDs; check the server in the kubeconfig")
		}
		for _, item := range page.Items {
			line, err := item.line()
			if err != nil {
				return nil, err
			}
			size += len(line)
			if size > maxFileSize {
				return nil, fmt.Errorf("the CRDs are larger than the limit of %d MiB; save those that you need with kubectl get crd", maxFileSize>>20)
			}
			lines[item.Metadata.Name] = line
		}
		if page.Metadata.Continue == "" {
			break
		}
		query.Set("continue", page.Metadata.Continue)
	}
	var sorted [][]byte
	for _, name := range slices.Sorted(maps.Keys(lines)) {
		sorted = append(sorted, lines[name])
	}
	return bytes.Join(sorted, nil), nil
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
