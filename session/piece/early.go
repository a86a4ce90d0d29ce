package piece

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"github.com/aesthetic-computer/aesel/session/piece/tokens"
)

const misplacedAwait = "await is allowed only in an async function, or at the top level"

var reservedInModules = []string{
	"implements", "interface", "let", "package", "private", "protected", "public", "static", "yield",
}

// checkEarlyErrors finds what the parser lets through but an engine refuses before running a module.
func (s *script) checkEarlyErrors() {
	s.checkAdjacentValues()
	s.checkExports()
	patterns := map[*node]bool{} // array and object literals that are assigned to
	for _, n := range s.nodes {
		if n.isAssigned(patterns) {
			s.checkTarget(n, patterns)
		}
		switch v := n.value.(type) {
		case *js.Var:
			s.checkVariable(n)
		case *js.BlockStmt:
			s.checkDeclarations(n)
		case *js.ClassDecl:
			s.checkClass(n)
		case *js.SwitchStmt:
			s.checkSwitch(n)
		case *js.ArrayExpr:
			s.checkCommas(n)
		case *js.BranchStmt:
			s.checkBranch(n, v)
		case *js.LiteralExpr:
			s.checkLiteral(n, v)
		case *js.Property:
			if v.Init != nil && !patterns[n.parent] {
				s.report(n.at, "an object's property is written name: value, not name = value")
			}
		case *js.UnaryExpr:
			if v.Op == js.DeleteToken && n.last().variable() != nil {
				s.report(n.at, "a variable cannot be deleted")
			}
		case *js.ExportStmt:
			if v.Decl != nil && !v.Default && !is[*js.VarDecl](n.last()) && declaredNames(n) == nil {
				s.report(n.at, "what is exported needs a name")
			}
		case *js.WithStmt:
			s.report(n.at, "with is not allowed in a module")
		case *js.NewTargetExpr:
			if n.owner() == nil {
				s.report(n.at, "new.target is allowed only in a function")
			}
		}
	}
}

// checkAdjacentValues catches "return a b".
func (s *script) checkAdjacentValues() {
	for i := 1; i < len(s.tokens) && !s.tokens[i].Guessed; i++ {
		before, t := s.tokens[i-1].Type, s.tokens[i]
		endsValue := tokens.EndsValue(before) && (before == js.IdentifierToken || !js.IsIdentifier(before))
		startsValue := t.Type == js.IdentifierToken || t.Type == js.StringToken || js.IsNumeric(t.Type)
		if endsValue && startsValue && !t.startsLine {
			s.report(t.Start, "unexpected %s: an operator or a comma is missing before it", s.text(t))
		}
	}
}

func (s *script) checkCommas(array *node) {
	for _, element := range array.children[min(1, len(array.children)):] {
		// Step back over what may open an element, such as "[", "new" or "-", to the comma.
		for i := element.token - 1; i >= 0 && s.tokens[i].Type != js.CommaToken; i-- {
			if before := s.tokens[i].Type; before == js.IdentifierToken || before == js.StringToken || js.IsNumeric(before) {
				s.report(element.at, "a comma is missing between the items of an array")
				break
			}
		}
	}
}

// isAssigned reports whether the node is written to. patterns must hold its ancestors that are.
func (n *node) isAssigned(patterns map[*node]bool) bool {
	if n.parent == nil {
		return false
	}
	isFirst := n.parent.children[0] == n
	switch v := n.parent.value.(type) {
	case *js.BinaryExpr:
		return isFirst && slices.Contains(assignments, v.Op)
	case *js.UnaryExpr:
		return v.Op == js.PreIncrToken || v.Op == js.PreDecrToken || v.Op == js.PostIncrToken || v.Op == js.PostDecrToken
	case *js.ForInStmt, *js.ForOfStmt:
		return isFirst && !is[*js.VarDecl](n)
	case *js.Element:
		return patterns[n.parent.parent]
	case *js.Property:
		return patterns[n.parent.parent] && n.value == v.Value
	}
	return false
}

var assignments = []js.TokenType{
	js.EqToken, js.AddEqToken, js.SubEqToken, js.MulEqToken, js.DivEqToken, js.ModEqToken, js.ExpEqToken,
	js.LtLtEqToken, js.GtGtEqToken, js.GtGtGtEqToken, js.BitAndEqToken, js.BitOrEqToken, js.BitXorEqToken,
	js.AndEqToken, js.OrEqToken, js.NullishEqToken,
}

func (s *script) checkTarget(n *node, patterns map[*node]bool) {
	target := n
	for is[*js.GroupExpr](target) {
		target = target.last()
	}
	valid := false
	switch v := target.value.(type) {
	case *js.Var:
		valid = string(v.Data) != "eval" && string(v.Data) != "arguments"
	case *js.DotExpr:
		valid = v.Prec != js.OpOpt
	case *js.IndexExpr:
		valid = v.Prec != js.OpOpt
	case *js.ArrayExpr, *js.ObjectExpr:
		operation, isBinary := n.parent.value.(*js.BinaryExpr)
		valid = target == n && !is[*js.UnaryExpr](n.parent) && (!isBinary || operation.Op == js.EqToken)
		patterns[n] = true
	case *js.BinaryExpr: // a default inside a pattern
		valid = target == n && v.Op == js.EqToken && patterns[n.parent.parent]
	}
	if !valid {
		s.report(n.at, "this cannot be assigned to")
	}
}

func (s *script) checkVariable(n *node) {
	switch v, name := n.variable(), string(n.variable().Data); {
	case name == "await":
		s.report(n.at, misplacedAwait)
	case slices.Contains(reservedInModules, name), v.Decl != js.NoDecl && (name == "eval" || name == "arguments"):
		s.report(n.at, "%s is a reserved word, and cannot name a variable", name)
	case name[0] == '#' && v.Decl == js.NoDecl:
		s.report(n.at, "%s is not declared in a class around it", name)
	}
}

func (s *script) checkSwitch(n *node) {
	defaults := 0
	for _, clause := range n.children[1:] {
		if clause.value.(*js.CaseClause).Cond == nil {
			if defaults++; defaults > 1 {
				s.report(clause.at, "a switch can have only one default")
			}
		}
	}
}

func (s *script) checkBranch(n *node, branch *js.BranchStmt) {
	for outer := n.parent; outer != n.function; outer = outer.parent {
		switch v := outer.value.(type) {
		case *js.LabelledStmt:
			if string(v.Label) == string(branch.Label) {
				return
			}
		case *js.ForStmt, *js.ForInStmt, *js.ForOfStmt, *js.WhileStmt, *js.DoWhileStmt:
			if branch.Label == nil {
				return
			}
		case *js.SwitchStmt:
			if branch.Label == nil && branch.Type == js.BreakToken {
				return
			}
		}
	}
	if branch.Label != nil {
		s.report(n.at, "there is no label %s around this %s", branch.Label, branch.Type)
		return
	}
	s.report(n.at, "%s is not inside a loop of this function", branch.Type)
}

// owner returns the function or class that gives a node its this, or nil.
func (n *node) owner() *node {
	for n = n.parent; n != nil; n = n.parent {
		if is[*js.FuncDecl](n) || is[*js.MethodDecl](n) || is[*js.ClassDecl](n) {
			break
		}
	}
	return n
}
