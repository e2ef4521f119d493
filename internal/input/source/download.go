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
	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// download is a file or an archive at a URL. Its snapshot is the body, without its Content-Encoding.
type download struct {
	url, subpath string
	// whole is set where the double slash may also be a part of the URL itself.
	whole string
}

// errInvalidURL stands in for the parser's error, which quotes credentials.
var errInvalidURL = errors.New("this is not a valid URL; special characters in it must be percent-encoded")

func newDownload(input string, diags *diag.List) (origin, error) {
	if _, err := parseURL(input, input, diags); err != nil {
		return nil, err
	}
	address, subpath, query := cutSubpath(input)
	d := download{url: strings.TrimSuffix(address+"?"+query, "?"), subpath: subpath}
	switch hasPath := strings.Count(address, "/") > 2; {
	case isArchive(address) && hasPath:
	case subpath == "" || !hasPath || isArchive(subpath):
		d = download{url: input}
	default:
		d.whole = input
	}
	return d, nil
}

// parseURL checks the address that an input has.
func parseURL(address, input string, diags *diag.List) (*url.URL, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return nil, errInvalidURL
	}
	if parsed.Scheme == "http" && !isLoopback(parsed.Hostname()) {
		diags.Warnf(diag.Position{File: Redact(input)}, "anyone on the way can read or change what is fetched over http; use https")
	}
	return parsed, nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}

func (d download) fetch(ctx context.Context, _ string) (snapshot, error) {
	got, err := fetchURL(ctx, d.url)
	if d.whole != "" && (err != nil || !isPacked(got.content)) {
		got, err = fetchURL(ctx, d.whole)
	}
	return snapshot{content: got.content}, err
}

func fetchURL(ctx context.Context, address string) (reply, error) {
	client := &http.Client{Transport: stallGuard{http.DefaultTransport}, CheckRedirect: checkRedirect}
	got, err := get(ctx, client, address)
	var status statusError
	switch errors.As(err, &status); {
	case status.code == http.StatusUnauthorized || status.code == http.StatusForbidden:
		return got, fmt.Errorf("%w; check the credentials in the URL", err)
	case status.code == http.StatusNotFound:
		return got, fmt.Errorf("%w; check the URL", err)
	case err != nil || isPacked(got.content):
		return got, err
	}
	text, err := yamltree.DecodeText(got.content)
	if isWebPage(text) {
		return got, errors.New(webPageAdvice)
	}
	return got, err
}

func isWebPage(text []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(text), []byte("<")) }

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	const maxRedirects = 10
	// The referrer would hand a token in the query to the next host.
	next.Header.Del("Referer")
	if next.URL.User == nil && isSameServer(earlier[0].URL, next.URL) {
		next.URL.User = earlier[0].URL.User
	}
	switch {
	case len(earlier) > maxRedirects:
		return fmt.Errorf("the server redirected more than %d times", maxRedirects)
	case earlier[len(earlier)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("the server redirected from https to http, which is not safe to follow")
	}
	return nil
}

// isSameServer reports whether credentials for one URL may go to another.
func isSameServer(first, next *url.URL) bool {
	return strings.EqualFold(first.Host, next.Host) && (next.Scheme == first.Scheme || next.Scheme == "https")
}

func (d download) list(got snapshot, diags *diag.List) (listing, error) {
	if d.whole != "" && !isPacked(got.content) {
		d = download{url: d.whole}
	}
	return unpack(Redact(d.url), got.content, d.subpath, diags)
}
