package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	userAgent    = "crdloom"
	maxAttempts  = 4
	fetchTimeout = 15 * time.Minute
	// maxRetryAfter is the longest pause that a server may ask for.
	maxRetryAfter = 30 * time.Second
)

// Tests shorten these.
var (
	stallTimeout = 30 * time.Second
	firstPause   = 500 * time.Millisecond
)

// stallGuard ends a request on which nothing arrives for stallTimeout. A slow
// download may take as long as it keeps moving.
type stallGuard struct{ next http.RoundTripper }

func (g stallGuard) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	patience := stallTimeout
	body := &guardedBody{ctx: ctx, cancel: cancel, patience: patience}
	body.timer = time.AfterFunc(patience, func() { cancel(fmt.Errorf("the server stalled: nothing arrived for %v", patience)) })
	response, err := g.next.RoundTrip(request.WithContext(ctx))
	if err = body.settle(err); err != nil {
		cancel(nil)
		return nil, err
	}
	body.body, response.Body = response.Body, body
	return response, nil
}

type guardedBody struct {
	body     io.ReadCloser
	ctx      context.Context
	cancel   context.CancelCauseFunc
	timer    *time.Timer
	patience time.Duration
}

// settle ends a wait, and names the stall if that is what ended it.
func (b *guardedBody) settle(err error) error {
	b.timer.Stop()
	if err != nil && b.ctx.Err() != nil {
		return context.Cause(b.ctx)
	}
	return err
}

func (b *guardedBody) Read(buffer []byte) (int, error) {
	b.timer.Reset(b.patience)
	count, err := b.body.Read(buffer)
	// Each protocol and system has its own error for a body that breaks off.
	if err != nil && !errors.Is(err, io.EOF) {
		err = errCutOff
	}
	return count, b.settle(err)
}

func (b *guardedBody) Close() error {
	defer b.cancel(nil)
	return b.body.Close()
}

// statusError is an answer other than 200.
type statusError struct {
	code       int
	retryAfter time.Duration
}

func statusOf(response *http.Response) statusError {
	return statusError{response.StatusCode, retryAfter(response.Header.Get("Retry-After"))}
}

func (e statusError) isBusy() bool {
	return e.code == http.StatusTooManyRequests || e.code == http.StatusRequestTimeout || e.code >= 500
}

func (e statusError) Error() string {
	return fmt.Sprintf("the server answered %d %s", e.code, http.StatusText(e.code))
}

var errCutOff = errors.New("the connection was cut off before the end of the content")

// reply is a body as it was sent, and without its Content-Encoding. Either may be the file that
// was published, since some servers compress on the way, and others label a .tgz as encoded.
type reply struct{ sent, content []byte }

// get returns the body at a URL.
func get(ctx context.Context, client *http.Client, address string) (reply, error) {
	return withRetries(ctx, func() (reply, error) { return getOnce(ctx, client, address) })
}

// withRetries fetches again after faults that may pass.
func withRetries[T any](ctx context.Context, fetch func() (T, error)) (T, error) {
	for attempt, pause := 1, firstPause; ; attempt, pause = attempt+1, 2*pause {
		got, err := fetch()
		status, _ := errors.AsType[statusError](err)
		switch {
		case !status.isBusy() && !errors.Is(err, errCutOff):
			return got, err
		// These do not wrap err, so that a loop around this one does not start it again.
		case attempt == maxAttempts:
			return got, fmt.Errorf("%s; gave up after %d attempts", err.Error(), attempt)
		case status.retryAfter > maxRetryAfter:
			return got, fmt.Errorf("%s, and asks to wait %v; try again then", err.Error(), status.retryAfter.Round(time.Second))
		}
		select {
		case <-time.After(max(pause, status.retryAfter)):
		case <-ctx.Done():
			return got, ctx.Err()
		}
	}
}

func getOnce(ctx context.Context, client *http.Client, address string) (got reply, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return got, describeTransport(err)
	}
	request.Header.Set("User-Agent", userAgent)
	// With this header set here, net/http leaves the body as it was sent.
	request.Header.Set("Accept-Encoding", "gzip")
	response, err := client.Do(request)
	if err != nil {
		return got, describeTransport(err)
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode != http.StatusOK:
		return got, statusOf(response)
	case response.ContentLength > maxFileSize:
		return got, errFileTooLarge
	}
	if got.sent, err = readAll(response.Body); err != nil {
		return got, err
	}
	got.content = got.sent
	if !strings.EqualFold(response.Header.Get("Content-Encoding"), "gzip") || !isGzip(got.sent) {
		return got, nil
	}
	// What does not decode stays as it was sent, for its reader to judge.
	decoded, err := archive{content: got.sent, allowed: &allowance{limit: maxExpansion}}.gunzip()
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return got, errCutOff
	} else if err == nil {
		got.content = decoded
	}
	return got, nil
}

func retryAfter(header string) time.Duration {
	if date, err := http.ParseTime(header); err == nil {
		return time.Until(date)
	}
	// Anything but a number asks for no pause.
	seconds, _ := strconv.ParseInt(header, 10, 32)
	return time.Duration(seconds) * time.Second
}

// quotedReply finds where net/http and oauth2 start to quote a reply.
var quotedReply = regexp.MustCompile(`(?s)(malformed (?:HTTP response|HTTP status code|HTTP version|MIME header)|cannot fetch token: [^\n]*).*`)

// describeTransport drops the URL and any reply from an error, since they may hold credentials.
func describeTransport(err error) error {
	if err == nil {
		return nil
	}
	// A reset has another number on Windows, and net/http does not export HTTP/2's errors.
	network, isNetwork := errors.AsType[*net.OpError](err)
	isReset := isNetwork && (network.Op == "read" || network.Op == "write") || strings.Contains(err.Error(), "stream error: ") || strings.Contains(err.Error(), "GOAWAY")
	if isReset || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return errCutOff
	}
	if withURL := new(url.Error); errors.As(err, &withURL) {
		err = withURL.Err
	}
	if quotedReply.MatchString(err.Error()) {
		return errors.New(quotedReply.ReplaceAllString(err.Error(), "$1"))
	}
	return err
}
