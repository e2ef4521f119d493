package docs

import "html"

// htmlWriter holds a page as it grows. All that is not its own
// markup goes through text. Anchors need no escaping.
type htmlWriter struct {
	page []byte
	// descriptions says where the page has each description already. Most come
	// several times, and to copy one is much quicker than to format it.
	descriptions map[string]describedAt
}

// describedAt has the two forms of a field's description.
type describedAt struct{ summary, paragraphs extent }

// extent is a part of the page. The zero extent has not been written yet.
type extent struct{ start, end int }

func (w *htmlWriter) reset() {
	w.page = w.page[:0]
	clear(w.descriptions)
}

// Write takes the templates' output.
func (w *htmlWriter) Write(markup []byte) (int, error) {
	w.page = append(w.page, markup...)
	return len(markup), nil
}

func (w *htmlWriter) markup(parts ...string) {
	page := w.page
	for _, part := range parts {
		page = append(page, part...)
	}
	w.page = page
}

// standsForItself is true for each byte that is printable and needs no escaping.
var standsForItself = func() (table [256]bool) {
	for c := ' '; c <= '~'; c++ {
		table[c] = html.EscapeString(string(c)) == string(c)
	}
	return table
}()

func (w *htmlWriter) text(text string) {
	for i := range len(text) {
		if !standsForItself[text[i]] {
			w.markup(text[:i], html.EscapeString(printable(text[i:])))
			return
		}
	}
	w.page = append(w.page, text...)
}

func (w *htmlWriter) element(name, text string) {
	w.markup("<", name, ">")
	w.text(text)
	w.markup("</", name, ">")
}

// copyOrWrite repeats a part of the page. If that has not been written yet, it calls write and records the part.
func (w *htmlWriter) copyOrWrite(part *extent, write func()) {
	if part.end > 0 {
		w.page = append(w.page, w.page[part.start:part.end]...)
		return
	}
	part.start = len(w.page)
	write()
	part.end = len(w.page)
}
