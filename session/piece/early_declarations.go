package piece

import (
	"github.com/tdewolff/parse/v2/js"
)

const redeclared = "identifier %s has already been declared"

// checkDeclarations finds a name declared twice in one block. The parser lets a function be.
func (s *script) checkDeclarations(block *node) {
	isBody := block.parent != nil && block.parent.isFunction()
	repeatable := map[string]bool{}
	for _, statement := range block.children {
		variables, isVariable := unexported(statement).value.(*js.VarDecl)
		mayRepeat := isVariable && variables.TokenType == js.VarToken || isBody && is[*js.FuncDecl](statement)
		for _, n := range declaredNames(statement) {
			if earlierMay, seen := repeatable[n.name()]; seen && (!earlierMay || !mayRepeat) {
				s.report(n.at, redeclared, n.name())
			}
			repeatable[n.name()] = mayRepeat
		}
	}
}

func (n *node) parameters() *node {
	return n.children[len(n.children)-2]
}

// name spells a variable, or the name that an import or export list gives.
func (n *node) name() string {
	if alias, ok := n.value.(*js.Alias); ok {
		return string(alias.Binding)
	}
	return string(n.variable().Data)
}

func unexported(statement *node) *node {
	if export, ok := statement.value.(*js.ExportStmt); ok && export.Decl != nil {
		return statement.last()
	}
	return statement
}

// declaredNames returns the names that a statement declares in its block.
func declaredNames(statement *node) []*node {
	switch n := unexported(statement); v := n.value.(type) {
	case *js.VarDecl:
		return boundNames(n)
	case *js.FuncDecl:
		if v.Name != nil {
			return n.children[:1]
		}
	case *js.ClassDecl:
		if v.Name != nil {
			return n.children[:1]
		}
	case *js.ImportStmt:
		var names []*node
		if v.Default != nil {
			names = append(names, &node{value: &js.Alias{Binding: v.Default}, at: n.at})
		}
		for _, alias := range n.children {
			if alias.name() != "" { // A trailing comma leaves an empty one.
				names = append(names, alias)
			}
		}
		return names
	}
	return nil
}

// boundNames returns the variables of a declaration or pattern, without their defaults.
func boundNames(n *node) (names []*node) {
	switch v := n.value.(type) {
	case *js.Var:
		return []*node{n}
	case *js.BindingElement:
		if v.Binding != nil {
			return boundNames(n.children[0])
		}
	case *js.BindingObjectItem:
		return boundNames(n.last())
	default:
		for _, child := range n.children {
			names = append(names, boundNames(child)...)
		}
	}
	return names
}

// export is a name that the module offers, and the variable behind it.
type export struct {
	name, local string // local is "" for a default, or a name passed on from another module
	at          int
}

func (s *script) exports() (exports []export) {
	for _, statement := range s.nodes[0].children {
		switch v, ok := statement.value.(*js.ExportStmt); {
		case !ok:
		case v.Default:
			exports = append(exports, export{name: "default", at: statement.at})
		case v.Decl != nil:
			for _, n := range declaredNames(statement) {
				exports = append(exports, export{n.name(), n.name(), n.at})
			}
		default:
			for i, alias := range v.List {
				e := export{string(alias.Binding), string(alias.Name), statement.children[i].at}
				if v.Module != nil {
					e.local = ""
				} else if e.local == "" {
					e.local = e.name
				}
				if e.name != "" && e.name != "*" {
					exports = append(exports, e)
				}
			}
		}
	}
	return exports
}

// topLevelNames holds every name declared in the module's own scope.
func (s *script) topLevelNames() map[string]bool {
	names := map[string]bool{}
	for _, v := range s.module.Declared {
		names[string(v.Data)] = true
	}
	for _, statement := range s.nodes[0].children {
		for _, n := range declaredNames(statement) {
			names[n.name()] = true
		}
	}
	return names
}

func (s *script) checkExports() {
	declared, exported := s.topLevelNames(), map[string]bool{}
	for _, e := range s.exports() {
		if exported[e.name] {
			s.report(e.at, "%s is exported twice", e.name)
		} else if e.local != "" && !declared[e.local] {
			s.report(e.at, "%s is exported but not declared", e.local)
		}
		exported[e.name] = true
	}
}

func (s *script) checkClass(class *node) {
	constructors := 0
	for _, member := range class.children {
		if method, ok := member.value.(*js.MethodDecl); ok && isConstructor(method) {
			if constructors++; constructors > 1 {
				s.report(member.at, "a class can have only one constructor")
			}
		}
	}
}

func isConstructor(method *js.MethodDecl) bool {
	return !method.Static && string(method.Name.Literal.Data) == "constructor"
}
