package source

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

var (
	hasScheme = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]+://`)
	// scpLike is git's short form of an ssh URL.
	// Without a user, only .git tells it from a path. One letter is a drive.
	scpLike = regexp.MustCompile(`^[\w.-]+@[\w.-]+:|^[\w.-]{2,}:[^?]*\.git/?(//|\?|$)`)

	// The values of these query parameters say what is fetched, and are shown.
	plainParameter = regexp.MustCompile(`(?i)^(ref|ref_type|at|version|api-version|tag|branch|path|file|format|raw|inline|download|job)$`)
	// These only grant access. They are left out, so that a renewed token is still the same input.
	secretParameter = regexp.MustCompile(`(?i)token$|secret|password|signature|credential|api[-_]?key|^(auth|sig|jwt)$|^x-(amz|goog)-`)
	// fingerprinted is what stands for any other value, which may be either.
	fingerprinted = regexp.MustCompile(`^hidden-[0-9a-f]{8}$`)
)

// IsLocal reports whether an input is a path or a glob.
func IsLocal(input string) bool {
	return input != "-" && !hasScheme.MatchString(input) && !scpLike.MatchString(input) &&
		!strings.HasPrefix(input, "git::") && !strings.HasPrefix(input, "cluster:") && !strings.HasPrefix(input, "go:")
}

// Redact returns an input without its credentials, as messages and the lock name it.
func Redact(input string) string {
	redacted, _ := splitSecrets(input)
	return redacted
}

// splitSecrets works on text, since a URL that does not parse may hold secrets too.
func splitSecrets(input string) (redacted string, secrets []string) {
	scheme, rest, ok := strings.Cut(input, "://")
	if !ok || IsLocal(input) {
		return input, nil
	}
	if end := userInfoEnd(rest); end >= 0 {
		user, password, _ := strings.Cut(rest[:end], ":")
		// An ssh login is a name. Elsewhere a token often stands in its place.
		if strings.HasSuffix(scheme, "ssh") {
			secrets, rest = append(secrets, password), user+rest[end:]
		} else {
			secrets, rest = append(secrets, rest[:end], password, user), rest[end+1:]
		}
	}
	rest, _, _ = strings.Cut(rest, "#")
	rest, query, _ := strings.Cut(rest, "?")
	separator := "?"
	for parameter := range strings.SplitSeq(query, "&") {
		name, value, hasValue := strings.Cut(parameter, "=")
		switch {
		case parameter == "":
			continue
		case plainParameter.MatchString(name) || fingerprinted.MatchString(value) || fingerprinted.MatchString(parameter):
		case secretParameter.MatchString(name) && hasValue:
			secrets = append(secrets, value)
			continue
		case hasValue:
			secrets, parameter = append(secrets, value), name+"="+fingerprint(value)
		default:
			secrets, parameter = append(secrets, name), fingerprint(name)
		}
		rest, separator = rest+separator+parameter, "&"
	}
	return scheme + "://" + rest, secrets
}

// userInfoEnd returns the offset of the @ before the host, or -1.
func userInfoEnd(address string) int {
	authority := address[:strings.IndexAny(address+"/", "/?#")]
	if end := strings.LastIndexByte(authority, '@'); end >= 0 {
		return end
	}
	// What looks like a bad port is the start of a password with an unescaped slash.
	if _, err := url.Parse("//" + authority); err != nil {
		return strings.LastIndexByte(address, '@')
	}
	return -1
}

func fingerprint(value string) string {
	sum := sha256.Sum256([]byte(value))
	return fmt.Sprintf("hidden-%x", sum[:4])
}

// urlInText finds the URLs that other programs and libraries put into errors.
var urlInText = regexp.MustCompile(`[a-zA-Z][a-zA-Z0-9+.-]+://[^\s"']+`)

// withoutSecrets cleans a message about an input, which may quote a server or git.
func withoutSecrets(message, input string) string {
	message = urlInText.ReplaceAllStringFunc(message, Redact)
	_, secrets := splitSecrets(input)
	for _, secret := range secrets {
		// Blanking a value such as 1 would garble the message and protect nothing.
		const shortestSecret = 4
		if len(secret) < shortestSecret {
			continue
		}
		message = strings.ReplaceAll(message, secret, "***")
		if decoded, err := url.PathUnescape(secret); err == nil {
			message = strings.ReplaceAll(message, decoded, "***")
		}
	}
	return message
}

// cutSubpath splits ADDRESS//SUBPATH?QUERY.
func cutSubpath(input string) (address, subpath, query string) {
	address, query, _ = strings.Cut(input, "?")
	start := len(hasScheme.FindString(address))
	if found := strings.LastIndex(address[start:], "//"); found >= 0 {
		return address[:start+found], address[start+found+len("//"):], query
	}
	return address, "", query
}

// InputFor returns the input that names a file or folder alone. The name is as
// messages give it, and input is the one that led there.
func InputFor(name, input string) string {
	if input == "-" || IsLocal(input) && !isGit(input) {
		return name
	}
	address, _, query := cutSubpath(input)
	_, inside, _ := strings.Cut(name[len(hasScheme.FindString(name)):], "//")
	return strings.TrimSuffix(strings.TrimSuffix(address+"//"+inside, "//")+"?"+query, "?")
}
