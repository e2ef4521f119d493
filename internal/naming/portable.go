package naming

import "strings"

// Portable returns a name that a file or folder can have on Windows too, where
// aux.html and con.example.com stand for devices. They become aux_.html and
// con_.example.com.
func Portable(name string) string {
	first, _, _ := strings.Cut(name, ".")
	if windowsDevice.MatchString(strings.ToLower(first)) {
		return first + ReservedSuffix + name[len(first):]
	}
	return name
}
