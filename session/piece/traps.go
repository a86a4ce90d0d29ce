package piece

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

var arithmetic = []js.TokenType{js.AddToken, js.SubToken, js.MulToken, js.DivToken, js.ModToken, js.ExpToken}

func (u *usage) checkTraps() {
	for path, check := range argumentChecks {
		for _, call := range u.calls[path] {
			if arguments := argumentsOf(call); len(arguments) > 0 {
				check(u, arguments)
			}
		}
	}
	for _, call := range u.calls["num.perlin"] {
		u.report(call.at, "num.perlin is seeded afresh on each call, so it is not smooth: add a few sines instead")
	}
	u.checkPan()
	u.checkPen()
	u.checkConstants()
	wipes := u.paintAlwaysWipes()
	for _, n := range u.nodes {
		switch ref, ok := u.references[n]; {
		case !ok:
		case ref.path == "simCount" && mixesWithNumber(n):
			u.report(n.at, "simCount is a BigInt, and mixing it with a number throws: use Number(simCount)")
		case ref.path == "" && is[*js.CallExpr](n) && is[*js.ReturnStmt](n.parent) && u.hooks[n.function] == "paint":
			u.report(n.at, "paint returns this drawing chain, which stops painting: put it in braces, without return")
		case ref.path == "screen.pixels" && wipes && ref.hook == "paint" && is[*js.IndexExpr](n.parent) && n.parent.isAssigned(nil):
			u.report(n.at, "the wipe is carried out after paint returns, and hides these pixels: fill a painting and paste it")
		}
	}
}

func mixesWithNumber(n *node) bool {
	if operation, ok := n.parent.value.(*js.BinaryExpr); ok && slices.Contains(arithmetic, operation.Op) {
		return slices.ContainsFunc(n.parent.children, func(operand *node) bool {
			_, isNumber := operand.number()
			return isNumber
		})
	}
	if !is[*js.Arg](n.parent) {
		return false
	}
	callee := n.parent.parent.parent.children[0]
	return memberName(callee) != "" && callee.children[0].variable() != nil && callee.children[0].name() == "Math"
}

// paintAlwaysWipes reports whether a wipe covers what paint writes to screen.pixels.
func (u *usage) paintAlwaysWipes() bool {
	return u.neverNames("flatten", "page", "mask") && slices.ContainsFunc(u.calls["wipe"], u.runsEveryFrame)
}

func (u *usage) runsEveryFrame(call *node) bool {
	for is[*js.DotExpr](call.parent) || is[*js.CallExpr](call.parent) {
		call = call.parent
	}
	return is[*js.ExprStmt](call.parent) && call.parent.parent.parent == call.function && u.hooks[call.function] == "paint"
}

// neverNames looks at the tokens, so it also sees uses that usage could not follow.
func (s *script) neverNames(names ...string) bool {
	return !slices.ContainsFunc(s.tokens, func(t token) bool {
		return t.Type == js.IdentifierToken && slices.Contains(names, s.text(t))
	})
}

func (u *usage) checkPan() {
	if pans := u.calls["pan"]; len(pans) == 1 && u.runsEveryFrame(pans[0]) && u.neverNames("unpan", "loadpan") {
		u.report(pans[0].at, "pan adds up from frame to frame: call unpan() after drawing")
	}
}

// checkPen warns when nothing anywhere allows for a missing pen. In act, an event may prove there is one.
func (u *usage) checkPen() {
	var first *node
	for _, n := range u.nodes {
		ref, ok := u.references[n]
		if !ok || ref.path != "pen" || n.variable() != nil && is[*js.BindingElement](n.parent) && n.parent.children[0] == n {
			continue
		}
		if dot, ok := n.parent.value.(*js.DotExpr); !ok || dot.Optional {
			return
		}
		if first == nil && u.hooks[n.function] != "" && ref.hook != "act" && isUnconditional(n) {
			first = n
		}
	}
	if first != nil {
		u.report(first.at, "pen is undefined when there is no pointer: test it first, or write pen?.x")
	}
}

// isUnconditional reports whether the node is in a plain statement of its function's own body.
func isUnconditional(n *node) bool {
	for n.parent.parent != n.function {
		if n = n.parent; is[*js.BlockStmt](n) || is[*js.CondExpr](n) || is[*js.IfStmt](n.parent) && n.parent.children[0] != n {
			return false
		}
	}
	return true
}

func (u *usage) checkConstants() {
	for _, n := range u.nodes {
		if declaration, ok := n.value.(*js.VarDecl); !ok || declaration.TokenType != js.ConstToken {
			continue
		}
		for _, name := range boundNames(n) {
			if write := u.written[name.variable()]; write != nil {
				u.report(write.at, "%s is a const, and assigning to it throws: declare it with let", name.name())
			}
		}
	}
}

func (u *usage) checkEventName(arguments []*node) {
	name, ok := arguments[0].text()
	if !ok {
		return
	}
	var heads []string
	for _, entry := range table() {
		if head, _, _ := strings.Cut(entry.Name, ":"); entry.Kind == KindEvent && !slices.Contains(heads, head) {
			heads = append(heads, head)
		}
	}
	switch parts := strings.SplitN(name, ":", 3); {
	case !slices.Contains(heads, parts[0]):
		u.report(arguments[0].at, "there is no %q event; there are %s", name, strings.Join(heads, ", "))
	case parts[0] != "keyboard" || len(parts) == 1:
	case parts[1] != "down" && parts[1] != "up":
		u.report(arguments[0].at, `a key event is "keyboard:down:KEY" or "keyboard:up:KEY"`)
	case len(parts) == 3 && keySpelling(parts[2]) != parts[2]:
		u.report(arguments[0].at, "%q never matches: name the key %q", name, keySpelling(parts[2]))
	}
}

func keySpelling(key string) string {
	switch key = strings.ToLower(key); key {
	case " ":
		return "space"
	case "left", "right", "up", "down":
		return "arrow" + key
	}
	return key
}
