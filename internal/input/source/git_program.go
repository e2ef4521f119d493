package source

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"
)

// clone is a temporary bare repository. The git program does the work, so that
// users' credential helpers, ssh keys and URL rewrites apply.
type clone struct {
	dir string
	// hash names objects. It must be that of the remote.
	hash string
}

var commitID = regexp.MustCompile(`^[0-9a-f]{7,64}$`)

// cloneAt fetches a branch, tag or commit, and returns the commit's full name.
func cloneAt(ctx context.Context, address, ref string) (c clone, commit string, err error) {
	hashes := []string{"sha1", "sha256"}
	if len(ref) == 2*sha256.Size && commitID.MatchString(ref) {
		slices.Reverse(hashes)
	}
	for _, hash := range hashes {
		if c, err = newClone(ctx, hash); err != nil {
			break
		}
		if commit, err = c.fetch(ctx, address, ref); err == nil {
			break
		}
		// git says "mismatched algorithms" or "mismatched object format".
		c.remove()
		if !strings.Contains(err.Error(), "mismatched") {
			break
		}
	}
	return c, commit, err
}

func newClone(ctx context.Context, hash string) (clone, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return clone{}, errors.New("this input needs the git program; install it, or use the URL of an archive")
	}
	dir, err := os.MkdirTemp("", "crdloom-git-")
	if err != nil {
		return clone{}, err
	}
	c := clone{dir: dir, hash: hash}
	if _, err := c.run(ctx, "init", "--quiet", "--bare", "--template="); err != nil {
		c.remove()
		return clone{}, err
	}
	return c, nil
}

// remove leaves what it cannot delete to the system's cleaning of temporary files.
func (c clone) remove() { _ = os.RemoveAll(c.dir) }

func (c clone) command(ctx context.Context, args ...string) *exec.Cmd {
	command := gitCommand(ctx, slices.Concat([]string{
		"--git-dir=" + c.dir, "-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "protocol.ext.allow=never",
		"-c", "http.lowSpeedLimit=1", "-c", fmt.Sprintf("http.lowSpeedTime=%.0f", max(1, stallTimeout.Seconds())),
	}, args)...)
	command.Env = append(command.Env, "GIT_DEFAULT_HASH="+c.hash)
	return command
}

func gitCommand(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", args...)
	// In a git hook, these point at the user's own repository.
	foreign := []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_NAMESPACE", "GIT_SHALLOW_FILE", "GIT_QUARANTINE_PATH"}
	command.Env = append(slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(foreign, name)
	}), "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	// git's own children may hold its pipes after it is stopped.
	command.WaitDelay = time.Second
	return command
}

func (c clone) run(ctx context.Context, args ...string) (string, error) {
	return outputOf(c.command(ctx, args...), args[0])
}

// outputOf runs a git command. verb names it in an error.
func outputOf(command *exec.Cmd, verb string) (string, error) {
	var stderr bytes.Buffer
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		if said := strings.Fields(strings.ReplaceAll(stderr.String(), "fatal: ", "")); len(said) > 0 {
			err = errors.New(strings.Join(said, " "))
		}
		return "", fmt.Errorf("git %s: %w", verb, err)
	}
	return string(output), nil
}

func (c clone) fetch(ctx context.Context, address, ref string) (string, error) {
	wanted := "FETCH_HEAD"
	_, err := c.run(ctx, "fetch", "--quiet", "--no-tags", "--depth=1", "--", address, ref)
	if err != nil && (commitID.MatchString(ref) && !strings.Contains(err.Error(), "unable to access") || strings.Contains(err.Error(), "shallow")) {
		// A short commit name, and some servers, need the whole history.
		wanted = ref
		refs := []string{"+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"}
		if !commitID.MatchString(ref) {
			wanted, refs = "FETCH_HEAD", []string{ref}
		}
		_, err = c.run(ctx, append([]string{"fetch", "--quiet", "--", address}, refs...)...)
	}
	if err != nil && !strings.Contains(err.Error(), "couldn't find remote ref") {
		return "", err
	}
	if err == nil {
		if commit, err := c.run(ctx, "rev-parse", "--verify", wanted+"^{commit}"); err == nil {
			return strings.TrimSpace(commit), nil
		}
	}
	return "", fmt.Errorf("the repository has no branch, tag or commit %q", ref)
}

// blobReader reads any number of files through one process, one at a time.
type blobReader struct {
	command  *exec.Cmd
	stop     context.CancelFunc
	requests io.Writer
	answers  *bufio.Reader
}

func (c clone) openBlobs(ctx context.Context) (*blobReader, error) {
	ctx, stop := context.WithCancel(ctx)
	command := c.command(ctx, "cat-file", "--batch")
	requests, inErr := command.StdinPipe()
	answers, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		stop()
		return nil, err
	}
	return &blobReader{command: command, stop: stop, requests: requests, answers: bufio.NewReader(answers)}, nil
}

func (b *blobReader) read(object string) ([]byte, error) {
	if _, err := fmt.Fprintln(b.requests, object); err != nil {
		return nil, err
	}
	var size int64
	if _, err := fmt.Fscanf(b.answers, object+" blob %d\n", &size); err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	content, err := readSized(b.answers, size)
	if err == nil {
		_, err = b.answers.Discard(len("\n"))
	}
	return content, err
}

func (b *blobReader) close() {
	b.stop()
	// It was stopped, so how it ended says nothing.
	_ = b.command.Wait()
}
