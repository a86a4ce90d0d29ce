package piece

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// argumentChecks look at the arguments that are written as literals. Each gets at least one argument.
var argumentChecks = map[string]func(*usage, []*node){
	"ink":       (*usage).checkColor,
	"ink2":      (*usage).checkColor,
	"wipe":      (*usage).checkWipe,
	"box":       (*usage).checkBox,
	"circle":    func(u *usage, arguments []*node) { u.checkFilled(arguments, 3) },
	"oval":      func(u *usage, arguments []*node) { u.checkFilled(arguments, 4) },
	"shape":     (*usage).checkShape,
	"mask":      (*usage).checkMask,
	"write":     (*usage).checkWrite,
	"ui.Button": (*usage).checkButton,
	"event.is":  (*usage).checkEventName,
}

// argumentsOf returns nothing when a spread hides which argument is which.
func argumentsOf(call *node) (arguments []*node) {
	if !is[*js.Args](call.last()) {
		return nil
	}
	for _, argument := range call.last().children {
		if argument.value.(*js.Arg).Rest {
			return nil
		}
		arguments = append(arguments, argument.last())
	}
	return arguments
}

func (n *node) literal() string {
	if literal, ok := n.value.(*js.LiteralExpr); ok {
		return string(literal.Data)
	}
	return ""
}

// text returns a string literal's content, with its escapes as written.
func (n *node) text() (string, bool) {
	if literal, ok := n.value.(*js.LiteralExpr); ok && literal.TokenType == js.StringToken {
		return string(literal.Data[1 : len(literal.Data)-1]), true
	}
	return "", false
}

// number returns a decimal literal's value. A BigInt is not one.
func (n *node) number() (float64, bool) {
	value, err := strconv.ParseFloat(n.literal(), 64)
	return value, err == nil
}

func (n *node) hasKey(names ...string) bool {
	return is[*js.ObjectExpr](n) && slices.ContainsFunc(n.children, func(p *node) bool { return slices.Contains(names, keyName(p)) })
}

func (u *usage) checkColor(arguments []*node) {
	first := arguments[0]
	text, isText := first.text()
	if template, ok := first.value.(*js.TemplateExpr); ok && template.Tag == nil && len(template.List) > 0 {
		text = string(template.List[0].Value[1:])
	}
	switch text = strings.ToLower(text); {
	case strings.HasPrefix(text, "hsl"):
		u.report(first.at, `"hsl(…)" is not a colour here: pass num.hslToRgb(h, s, l)`)
	case strings.HasPrefix(text, "rgb"):
		u.report(first.at, `"rgb(…)" is not a colour here: pass r, g, b and alpha as numbers from 0 to 255`)
	case isText && len(arguments) < 3:
		u.checkColorString(first.at, text)
	case len(arguments) == 1 && strings.HasPrefix(first.literal(), "0x0000") && strings.Trim(first.literal()[2:], "0") != "":
		u.report(first.at, "%s is a grey, like any number up to 255: pass r, g, b", first.literal())
	}
	_, isGrey := first.number()
	last := arguments[len(arguments)-1]
	if alpha, ok := last.number(); ok && 0 < alpha && alpha < 1 && (len(arguments) == 4 || len(arguments) == 2 && isGrey) {
		u.report(last.at, "alpha runs from 0 to 255, so %s is invisible: write %.0f", last.literal(), alpha*255)
	}
}

func (u *usage) checkWipe(arguments []*node) {
	u.checkColor(arguments)
	last := arguments[len(arguments)-1]
	alpha, ok := last.number()
	if ok && 0 < alpha && alpha < 128 && len(arguments)%2 == 0 && u.hooks[last.function] == "paint" && len(u.calls["page"]) == 0 {
		u.report(last.at, "wipe never blends, so it leaves no trail: use ink(r, g, b, alpha).box(0, 0, screen.width, screen.height)")
	}
}

func (u *usage) checkBox(arguments []*node) {
	last := arguments[len(arguments)-1]
	mode, ok := last.text()
	style, _, _ := strings.Cut(strings.TrimSuffix(mode, "*center"), ":")
	if ok && !slices.Contains([]string{"", "fill", "outline", "out", "inline", "in", "center"}, style) {
		u.report(last.at, `the mode %q draws nothing: use "fill", "outline", "inline" or "center"`, mode)
	}
}

func (u *usage) checkFilled(arguments []*node, index int) {
	if index >= len(arguments) {
		return
	}
	if mode, _ := arguments[index].text(); mode != "" && !strings.HasPrefix(mode, "fill") {
		u.report(arguments[index].at, "any string here fills the shape, even %q: pass true to fill, or false for an outline", mode)
	}
}

func (u *usage) checkShape(arguments []*node) {
	switch {
	case len(arguments) > 2:
		u.report(arguments[0].at, "shape takes one array: write shape([[x, y], …])")
	case len(arguments) == 2 && arguments[1].literal() == "false":
		u.report(arguments[1].at, "shape ignores a second argument: for an outline, write shape({ points, filled: false })")
	}
}

func (u *usage) checkMask(arguments []*node) {
	if len(arguments) > 1 || arguments[0].hasKey("w", "h") && !arguments[0].hasKey("width") {
		u.report(arguments[0].at, "mask needs { x, y, width, height }, with those names")
	}
}

func (u *usage) checkWrite(arguments []*node) {
	if len(arguments) == 4 && arguments[3].hasKey("size", "center") {
		u.report(arguments[3].at, "size and center work only with the position: write(text, { x, y, size, center })")
	}
}

func (u *usage) checkButton(arguments []*node) {
	for _, argument := range arguments {
		if _, ok := argument.text(); ok {
			u.report(argument.at, "ui.Button has no label: use new ui.TextButton(text, { x, y })")
		}
	}
}
