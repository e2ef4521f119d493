package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

// download is a file or an archive at a URL. Its snapshot is the body as sent.
type download struct {
	url, name, subpath string
}

// errInvalidURL stands in for the parser's error, which quotes credentials.
var errInvalidURL = errors.New("this is not a valid URL; special characters in it must be percent-encoded")

func newDownload(input string, diags *diag.List) (origin, error) {
	parsed, err := url.Parse(input)
	if err != nil || parsed.Host == "" {
		return nil, errInvalidURL
	}
	if parsed.Scheme == "http" && !isLoopback(parsed.Hostname()) {
		diags.Warnf(diag.Position{File: Redact(input)}, "anyone on the way can read or change what is fetched over http; use https")
	}
	d := download{url: input}
	if address, subpath, query := cutSubpath(input); isArchive(address) {
		d.url, d.subpath = strings.TrimSuffix(address+"?"+query, "?"), subpath
	}
	d.name = Redact(d.url)
	return d, nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}

func (d download) fetch(ctx context.Context, _ string) (snapshot, error) {
	client := &http.Client{Transport: stallGuard{http.DefaultTransport}, CheckRedirect: checkRedirect}
	content, err := get(ctx, client, d.url)
	var status statusError
	switch errors.As(err, &status); {
	case status.code == http.StatusUnauthorized || status.code == http.StatusForbidden:
		return snapshot{}, fmt.Errorf("%w; check the credentials in the URL", err)
	case status.code == http.StatusNotFound:
		return snapshot{}, fmt.Errorf("%w; check the URL", err)
	case err != nil:
		return snapshot{}, err
	case bytes.HasPrefix(bytes.TrimLeft(content, "\ufeff \t\r\n"), []byte("<")) && !isPacked(content):
		return snapshot{}, errors.New(webPageAdvice)
	}
	return snapshot{content: content}, nil
}

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	const maxRedirects = 10
	// The referrer would hand a token in the query to the next host.
	next.Header.Del("Referer")
	switch {
	case len(earlier) > maxRedirects:
		return fmt.Errorf("the server redirected more than %d times", maxRedirects)
	case earlier[len(earlier)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("the server redirected from https to http, which is not safe to follow")
	}
	return nil
}

func (d download) files(content []byte, diags *diag.List) ([]entry, error) {
	return unpack(d.name, content, d.subpath, diags)
}
