package engine

import (
	"context"
	"encoding/json"

	"github.com/crdloom/crdloom/internal/cache"
)

// turn is a response in a conversation, and the digest of the request that replied to it.
type turn[Response any] struct {
	Response Response
	Reply    cache.Digest
}

// Converse is Call for an engine that asks back. While reply reports true, the request that it returns
// is sent next. The limits hold for the whole conversation, and reply may raise Size. An earlier
// conversation from the cache counts if every reply is the same, so reply may see a response twice.
// After an error, the next conversation starts another process.
func (s *Session[Setup, Request, Response]) Converse(ctx context.Context, request Request, reply func(Response) (Request, bool)) (Response, error) {
	store := results[[]turn[Response]](s.Runner)
	key, isKept := s.key(request)
	if isKept {
		for _, earlier := range store.Load(key) {
			if next, goesOn := reply(earlier.Response); !goesOn {
				return earlier.Response, nil
			} else if digestOf(next) != earlier.Reply {
				break
			}
		}
	}
	s.spent = 0
	var turns []turn[Response]
	for goesOn := true; goesOn; {
		response, err := s.exchange(ctx, request, 1)
		if err != nil {
			s.process = nil
			return response, err
		}
		request, goesOn = reply(response)
		turns = append(turns, turn[Response]{response, digestOf(request)})
	}
	if isKept {
		store.Save(key, turns)
	}
	return turns[len(turns)-1].Response, nil
}

func digestOf[Request any](request Request) cache.Digest {
	// The key has shown that this type can be encoded, if it is ever compared.
	encoded, _ := json.Marshal(request)
	return cache.Sum(encoded)
}
