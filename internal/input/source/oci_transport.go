package source

import (
	"bytes"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

// registryTransport checks a registry's replies before the library sees them. The library gives up
// on a body that is cut, and quotes one that it does not expect, which may hold a token.
type registryTransport struct{ next http.RoundTripper }

// registryError marks the errors of registryTransport among those that the library joins them with.
type registryError struct{ error }

func (e registryError) Unwrap() error { return e.error }

// replyKind is what a request asks for, as messages name it.
type replyKind string

const (
	pingReply     replyKind = "ping"
	tokenReply    replyKind = "token reply"
	manifestReply replyKind = "manifest"
	tagsReply     replyKind = "tag list"
	layerReply    replyKind = "layer"
)

func replyKindOf(request *http.Request) replyKind {
	// A redirect may lead to any path.
	for request.Response != nil {
		request = request.Response.Request
	}
	switch address := request.URL; {
	case request.Method == http.MethodPost || address.Query().Has("service"):
		return tokenReply
	case address.Path == "/v2/":
		return pingReply
	case path.Base(path.Dir(address.Path)) == "manifests":
		return manifestReply
	case strings.HasSuffix(address.Path, "/tags/list"):
		return tagsReply
	default:
		return layerReply
	}
}

func (t registryTransport) RoundTrip(request *http.Request) (response *http.Response, err error) {
	kind := replyKindOf(request)
	attempt := func() (*http.Response, error) { return t.attempt(request, kind) }
	if kind == layerReply {
		// A layer may be too large to hold, so its reader tries again.
		response, err = attempt()
	} else {
		response, err = withRetries(request.Context(), attempt)
	}
	// The library tries both https and http on a local registry, and the wrong one is no cause.
	if err == nil || errors.As(err, new(tls.RecordHeaderError)) {
		return response, err
	}
	return nil, registryError{err}
}

func (t registryTransport) attempt(request *http.Request, kind replyKind) (response *http.Response, err error) {
	request = request.Clone(request.Context())
	if request.GetBody != nil {
		if request.Body, err = request.GetBody(); err != nil {
			return nil, err
		}
	}
	if kind == layerReply {
		// The digest is that of the bytes as stored, even if a server labels them as encoded.
		request.Header.Set("Accept-Encoding", "identity")
	}
	if response, err = t.next.RoundTrip(request); err != nil {
		return nil, describeTransport(err)
	}
	status, body := statusOf(response), response.Body
	isLayer := kind == layerReply && !strings.HasPrefix(response.Header.Get("Content-Type"), "text/html")
	if isLayer && status.code == http.StatusOK {
		return response, nil
	}
	defer body.Close()
	response.Body = http.NoBody
	switch {
	case status.isBusy():
		return nil, status
	case kind == pingReply && status.code == http.StatusNotFound:
		return nil, errors.New("this is no OCI registry, since /v2/ is not found; check the host, or write helm+https:// for a chart repository")
	case kind == pingReply || status.code != http.StatusOK:
		return response, nil
	}
	content, err := readAll(body)
	if err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(content))
	return response, kind.check(content)
}

// check never quotes the content.
func (kind replyKind) check(content []byte) error {
	var fault string
	switch {
	case isWebPage(content):
		fault = "is an HTML page"
	case kind == layerReply:
		return nil
	case len(bytes.TrimSpace(content)) == 0:
		fault = "is empty"
	case errors.Is(json.NewDecoder(bytes.NewReader(content)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF):
		return errCutOff
	case !json.Valid(content):
		fault = "is not JSON"
	case kind.isShapeOf(content):
		return nil
	case kind == tokenReply:
		fault = `has no "token" or "access_token", or has a field of the wrong type`
	default:
		fault = "is JSON of another kind"
	}
	return fmt.Errorf("the registry's %s %s; check that the host is an OCI registry, and that no proxy or login page answers for it", kind, fault)
}

func (kind replyKind) isShapeOf(content []byte) bool {
	switch kind {
	case tokenReply:
		var token transport.Token
		return json.Unmarshal(content, &token) == nil && token.Token+token.AccessToken != ""
	case manifestReply:
		var manifest v1.Manifest
		return json.Unmarshal(content, &manifest) == nil && (manifest.SchemaVersion != 0 || manifest.Layers != nil)
	default:
		var list remote.Tags
		return json.Unmarshal(content, &list) == nil && (list.Name != "" || list.Tags != nil)
	}
}

// registryStatus returns the status that the library has refused, or 0.
func registryStatus(err error) int {
	if answer, ok := errors.AsType[*transport.Error](err); ok {
		return answer.StatusCode
	}
	return 0
}
