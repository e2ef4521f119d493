package diag

import "fmt"

// Counted returns "1 file" or "2 files", for a noun whose plural adds an s.
func Counted[Count int | int64](count Count, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
