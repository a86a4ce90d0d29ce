package piece

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// automaticHooks are exported by the runtime when the source has no export list.
var automaticHooks = []string{"boot", "paint", "sim", "act", "beat", "meta", "preview", "icon", "brush", "filter"}

// chainingGroups hold the calls that return the API object.
var chainingGroups = []string{"Colour", "Shapes", "Effects"}

// reference is a part of the API that an expression is known to stand for.
type reference struct {
	path string // "" for the API object itself, or dotted from there
	hook string // the hook that received it; "" in a helper, whose argument only looks like the API
}

func (r reference) member(name string) reference {
	if r.path != "" {
		name = r.path + "." + name
	}
	if name == "api" {
		name = ""
	}
	return reference{name, r.hook}
}

// usage follows the API object from the hooks' parameters through variables and members. What it
// cannot follow for certain it leaves alone, so that no warning is a guess.
type usage struct {
	*script
	hooks      map[*node]string // functions, and the hooks they are exported as
	exported   map[string]bool
	written    map[*js.Var]*node // where each variable is first assigned to
	added      map[string]bool   // property names that the piece assigns to
	uses       map[*js.Var]int   // the declaration included
	variables  map[*js.Var]reference
	references map[*node]reference
	calls      map[string][]*node // by path
}

func findUsage(s *script) *usage {
	u := &usage{
		script: s, hooks: map[*node]string{}, exported: map[string]bool{}, written: map[*js.Var]*node{},
		added: map[string]bool{}, uses: map[*js.Var]int{}, variables: map[*js.Var]reference{},
		references: map[*node]reference{}, calls: map[string][]*node{},
	}
	u.findHooks()
	u.findWrites()
	for _, n := range s.nodes {
		switch {
		case n.isFunction():
			u.bindParameter(n)
		case n.variable() != nil:
			if ref, ok := u.variables[n.variable()]; ok {
				u.follow(n, ref)
			}
		}
	}
	return u
}

func (u *usage) findHooks() {
	hookOf := map[string]string{}
	for _, e := range u.exports() {
		hookOf[e.local], u.exported[e.name] = e.name, true
	}
	hasList := slices.ContainsFunc(u.module.List, func(statement js.IStmt) bool {
		export, ok := statement.(*js.ExportStmt)
		return ok && export.Decl == nil
	})
	for _, statement := range u.nodes[0].children {
		for _, name := range declaredNames(statement) {
			if is[*js.FuncDecl](statement) && !hasList && slices.Contains(automaticHooks, name.name()) && u.isUnindented(name) {
				hookOf[name.name()], u.exported[name.name()] = name.name(), true
			}
			if function := functionNamed(name); function != nil && isHook(hookOf[name.name()]) {
				u.hooks[function] = hookOf[name.name()]
			}
		}
	}
}

func isHook(name string) bool {
	return slices.ContainsFunc(table(), func(e Entry) bool { return e.Kind == KindHook && e.Name == name })
}

func (s *script) isUnindented(functionName *node) bool {
	line := s.source[:functionName.at]
	for i := len(line) - 1; i >= 0 && line[i] != '\n'; i-- {
		if i == 0 || line[i-1] == '\n' {
			return line[i] != ' ' && line[i] != '\t'
		}
	}
	return true
}

// functionNamed returns the function that a declared name is given, or nil.
func functionNamed(name *node) *node {
	switch {
	case is[*js.FuncDecl](name.parent):
		return name.parent
	case is[*js.BindingElement](name.parent) && name.parent.last().isFunction():
		return name.parent.last()
	}
	return nil
}

func (u *usage) findWrites() {
	patterns := map[*node]bool{}
	for _, n := range u.nodes {
		v := n.variable()
		if v != nil {
			u.uses[v]++
		}
		if !n.isAssigned(patterns) {
			continue
		}
		patterns[n] = true
		if name := memberName(n); name != "" {
			u.added[name] = true
		} else if v != nil && u.written[v] == nil {
			u.written[v] = n
		}
	}
}

// memberName returns the name after the dot, or "".
func memberName(n *node) string {
	if dot, ok := n.value.(*js.DotExpr); ok {
		if name, ok := dot.Y.(js.LiteralExpr); ok {
			return string(name.Data)
		}
	}
	return ""
}

func (u *usage) bindParameter(function *node) {
	parameters := function.parameters().children
	if len(parameters) == 0 || !is[*js.BindingElement](parameters[0]) {
		return
	}
	pattern := parameters[0].children[0]
	takesInk := is[*js.BindingObject](pattern) && slices.ContainsFunc(pattern.children, func(item *node) bool {
		return keyName(item) == "ink" || keyName(item) == "wipe"
	})
	if hook := u.hooks[function]; hook != "" || takesInk {
		u.bind(pattern, reference{hook: hook})
	}
}

// keyName returns the property that an item of a pattern or an object names, or "".
func keyName(item *node) string {
	if len(item.children) > 0 {
		if key, ok := item.children[0].value.(*js.PropertyName); ok && key.Computed == nil {
			return string(key.Literal.Data)
		}
	}
	return ""
}

func (u *usage) bind(pattern *node, ref reference) {
	if v := pattern.variable(); v != nil && u.written[v] == nil {
		u.variables[v], u.references[pattern] = ref, ref
	}
	if !is[*js.BindingObject](pattern) {
		return
	}
	u.references[pattern] = ref
	for _, item := range pattern.children {
		// With a default, the piece is ready for the name to be missing.
		if key := keyName(item); key != "" && len(item.last().children) == 1 && isShort(ref) {
			u.bind(item.last().children[0], ref.member(key))
		}
	}
}

// isShort keeps paths to the depth that any check looks at.
func isShort(ref reference) bool {
	return strings.Count(ref.path, ".") < 2
}

// follow goes outward from a variable, along members and chained calls.
func (u *usage) follow(n *node, ref reference) {
	for ; isShort(ref); n = n.parent {
		u.references[n] = ref
		outer := n.parent
		switch {
		case is[*js.BindingElement](outer) && outer.children[0] != n && is[*js.VarDecl](outer.parent):
			u.bind(outer.children[0], ref)
			return
		case outer.children[0] != n:
			return
		case memberName(outer) != "":
			ref = ref.member(memberName(outer))
		case is[*js.CallExpr](outer), is[*js.NewExpr](outer):
			u.calls[ref.path] = append(u.calls[ref.path], outer)
			if !chains(ref.path) {
				return
			}
			ref.path = ""
		default:
			return
		}
	}
}

func chains(path string) bool {
	return path == "write" || path == "paste" || path != "pixel" && slices.ContainsFunc(table(), func(e Entry) bool {
		return e.Name == path && slices.Contains(chainingGroups, e.Group)
	})
}
