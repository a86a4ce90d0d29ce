package piece

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tdewolff/parse/v2/js"
)

// workerGlobals are those in lower case. A capitalised name is taken for a built-in class.
var workerGlobals = strings.Fields(`addEventListener arguments atob btoa caches cancelAnimationFrame
	clearInterval clearTimeout close console createImageBitmap crossOriginIsolated crypto decodeURI
	decodeURIComponent dispatchEvent encodeURI encodeURIComponent escape eval fonts globalThis importScripts
	indexedDB isFinite isNaN isSecureContext location name navigator onerror onmessage origin parseFloat parseInt
	performance postMessage queueMicrotask removeEventListener reportError requestAnimationFrame scheduler self
	setInterval setTimeout structuredClone undefined unescape`)

var mathNames = strings.Fields("abs atan2 ceil cos floor hypot max min pow round sin sqrt tan PI")

// closedNamespaces have no members but those in the table.
var closedNamespaces = []string{"", "num", "help", "geo", "ui", "sound", "text", "clock", "hud"}

// hooksWith lists the names that only some hooks receive.
var hooksWith = map[string][]string{
	"event":         {"act"},
	"fps":           {"boot", "paint"},
	"paintCount":    {"boot", "paint"},
	"screen.center": {"boot", "paint"},
}

func (u *usage) checkNames() {
	u.checkHooksExported()
	u.checkGlobals()
	reported := map[string]bool{}
	for _, n := range u.nodes {
		ref, ok := u.references[n]
		if !ok || ref.hook == "" || u.isOptional(n) || reported[ref.path] || len(reported) > maxDiagnostics {
			continue
		}
		at := n.at
		if memberName(n) != "" {
			at = n.last().at
		}
		if problem := u.nameProblem(ref); problem != "" {
			reported[ref.path] = true
			u.report(at, "%s", problem)
		}
	}
}

func (u *usage) nameProblem(ref reference) string {
	if hooks := hooksWith[ref.path]; hooks != nil && !slices.Contains(hooks, ref.hook) {
		return ref.path + " exists only in " + strings.Join(hooks, " and ") + ", not in " + ref.hook
	}
	dot := strings.LastIndexByte(ref.path, '.')
	namespace, member := ref.path[:max(dot, 0)], ref.path[dot+1:]
	if ref.path == "" || !slices.Contains(closedNamespaces, namespace) || slices.Contains(apiNames(), ref.path) || u.added[member] {
		return ""
	}
	return ref.path + " is not in the piece API" + advice(ref.path)
}

// isOptional reports whether nothing comes of a missing name here: it is unused, or only tested for.
func (u *usage) isOptional(n *node) bool {
	if is[*js.BindingElement](n.parent) && n.parent.children[0] == n && n.variable() != nil {
		return u.uses[n.variable()] < 2
	}
	switch v := n.parent.value.(type) {
	case *js.CallExpr:
		return v.Optional
	case *js.DotExpr:
		return v.Optional
	case *js.UnaryExpr:
		return v.Op == js.TypeofToken
	}
	return false
}

func advice(name string) string {
	if advice := foreignNames[name]; advice != "" {
		return ": " + advice
	}
	if member := name[strings.LastIndexByte(name, '.')+1:]; slices.Contains(mathNames, member) {
		return ": use Math." + member
	}
	if closest := closestName(name, apiNames()); closest != "" {
		return ": did you mean " + closest + "?"
	}
	return ""
}

func (u *usage) checkGlobals() {
	known := u.topLevelNames()
	for _, n := range u.nodes {
		if operation, ok := n.value.(*js.UnaryExpr); ok && operation.Op == js.TypeofToken && n.last().variable() != nil {
			known[n.last().name()] = true
		} else if class, ok := n.value.(*js.ClassDecl); ok && class.Name != nil {
			known[string(class.Name.Data)] = true
		} else if _, ok := n.value.(*js.ImportStmt); ok {
			u.report(n.at, "a piece cannot import: write the code in the piece, or use the API that hooks receive")
		}
	}
	reported := 0
	for _, n := range u.nodes {
		v := n.variable()
		if v == nil || v.Decl != js.NoDecl || known[n.name()] || reported > maxDiagnostics {
			continue
		}
		name := n.name()
		known[name] = true
		switch {
		case slices.Contains(apiNames(), name):
			u.report(n.at, "%s is not a global: take it from the hook's argument, as in ({ %s })", name, name)
		case slices.Contains(workerGlobals, name),
			!unicode.IsLower(rune(name[0])) && foreignNames[name] == "" && !slices.Contains(mathNames, name):
			continue
		default:
			u.report(n.at, "%s is not defined%s", name, advice(name))
		}
		reported++
	}
}

func (u *usage) checkHooksExported() {
	hasHook := false
	for name := range u.exported {
		hasHook = hasHook || slices.Contains(automaticHooks, name)
	}
	for _, statement := range u.nodes[0].children {
		for _, name := range declaredNames(statement) {
			// One that the piece calls itself is a helper with a hook's name.
			if isHook(name.name()) && !u.exported[name.name()] && functionNamed(name) != nil && u.uses[name.variable()] < 2 &&
				u.hooks[functionNamed(name)] == "" {
				u.report(name.at, "%s is not exported, so it never runs", name.name())
				hasHook = true
			}
		}
	}
	if !hasHook {
		u.report(0, "the piece has no hooks, so nothing is drawn: start with export function paint({ wipe, ink })")
	}
}
