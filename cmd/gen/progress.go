package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	// redrawInterval also keeps a quick run from showing a bar at all.
	redrawInterval = 100 * time.Millisecond
	barWidth       = 24
)

// progressBar draws on one line of a terminal, and on nothing else.
type progressBar struct {
	mu sync.Mutex
	// terminal is nil where there is none, and once the bar has stopped.
	terminal *os.File
	drawnAt  time.Time
	// width is that of the text on the line. Spaces erase it on any terminal.
	width int
}

func newProgressBar(file *os.File) *progressBar {
	if !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return new(progressBar)
	}
	return &progressBar{terminal: file, drawnAt: time.Now()}
}

func (p *progressBar) update(stage string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.terminal == nil || total <= 0 || time.Since(p.drawnAt) < redrawInterval {
		return
	}
	text := fmt.Sprintf("%-10s [%-*s] %d/%d", stage, barWidth, strings.Repeat("=", barWidth*min(done, total)/total), done, total)
	// A line that wraps could not be redrawn.
	if columns, _, err := term.GetSize(int(p.terminal.Fd())); err == nil && columns > 0 && len(text) >= columns {
		text = text[:columns-1]
	}
	fmt.Fprintf(p.terminal, "\r%-*s", p.width, text)
	p.drawnAt, p.width = time.Now(), max(p.width, len(text))
}

// stop erases the bar for good.
func (p *progressBar) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.terminal != nil && p.width > 0 {
		fmt.Fprintf(p.terminal, "\r%*s\r", p.width, "")
	}
	p.terminal = nil
}
