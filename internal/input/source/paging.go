package source

import (
	"errors"
	"fmt"
)

const (
	maxPages = 10_000
	// maxIdlePages allows for a server that filters its pages, and so sends some empty ones.
	maxIdlePages = 100
)

// pager ends a list that a server would never end.
type pager struct {
	tokens           map[string]bool
	items, idlePages int
}

// turn takes the token for the next page, and the number of distinct items so far.
func (p *pager) turn(token string, items int) error {
	if p.tokens == nil {
		p.tokens = map[string]bool{}
	}
	p.idlePages++
	if items > p.items {
		p.items, p.idlePages = items, 0
	}
	const advice = "; check the server, and any proxy in front of it"
	switch {
	case p.tokens[token]:
		return errors.New("the server repeats its token to continue the list, which would never end" + advice)
	case p.idlePages == maxIdlePages:
		return fmt.Errorf("the server continues the list, but its last %d pages had nothing new"+advice, maxIdlePages)
	case len(p.tokens) == maxPages:
		return fmt.Errorf("the list has more than the limit of %d pages"+advice, maxPages)
	}
	p.tokens[token] = true
	return nil
}
