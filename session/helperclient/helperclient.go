// Package helperclient runs turns through the loopback helper, for a host that cannot start a vendor's
// command line itself. The host carries the calls, so the helper's token never comes here.
package helperclient

import (
	"context"
	"encoding/json"

	"github.com/aesthetic-computer/aesel/session/helperclient/rpc"
	"github.com/aesthetic-computer/aesel/session/problem"
	"github.com/aesthetic-computer/aesel/session/provider"
)

// Call sends one request, and gives its result, or the helper's refusal as an error. Calls overlap, and
// each must return when its ctx ends.
type Call func(ctx context.Context, method string, params any) (json.RawMessage, error)

// Client reaches one helper.
type Client struct{ send Call }

// New makes no call.
func New(call Call) *Client { return &Client{call} }

func (c *Client) call(ctx context.Context, method string, params rpc.Params, result any) error {
	data, err := c.send(ctx, method, params)
	if err != nil {
		return err
	}
	if result != nil && json.Unmarshal(data, result) != nil {
		return problem.New("bad_answer", "The helper's answer to %q could not be read.", method)
	}
	return nil
}

// Providers lists the vendors that are installed where the helper runs.
func (c *Client) Providers(ctx context.Context) ([]provider.Provider, error) {
	var capabilities rpc.Capabilities
	if err := c.call(ctx, "capabilities", rpc.Params{}, &capabilities); err != nil {
		return nil, err
	}
	if capabilities.Schema != rpc.Schema {
		return nil, problem.New("bad_answer", "The helper speaks version %d, and this studio version %d. Update the older one.", capabilities.Schema, rpc.Schema)
	}
	var available []provider.Provider
	for _, offered := range capabilities.Providers {
		if offered.Available {
			available = append(available, c.Provider(offered.ID))
		}
	}
	return available, nil
}

// Provider names a vendor without asking whether the helper has it.
func (c *Client) Provider(id string) provider.Provider { return vendor{c, id} }

type vendor struct {
	client *Client
	id     string
}

func (v vendor) ID() string { return v.id }
