package piece

import (
	"strings"
	"testing"

	"github.com/aesthetic-computer/aesel/session/examples"
)

// checkMarked expects one diagnostic that has the words, at the ▸ in the source.
func checkMarked(t *testing.T, severity Severity, marked, words string) {
	t.Helper()
	before, after, _ := strings.Cut(marked, "▸")
	line := 1 + strings.Count(before, "\n")
	column := 1 + utf16Length(strings.TrimPrefix(before[strings.LastIndex(before, "\n")+1:], "\ufeff"))
	got := Check(before + after)
	if len(got) == 0 || len(got) > 1 && severity == SeverityWarning ||
		got[0] != (Diagnostic{severity, line, column, got[0].Message}) || !strings.Contains(got[0].Message, words) {
		t.Errorf("%q\n got %v\nwant %s at line %d, column %d with %q", marked, got, severity, line, column, words)
	}
}

func TestErrors(t *testing.T) {
	for _, c := range [][2]string{
		{"▸ \n\t", "empty"},
		{"let a;\r\nlet b;\r\nlet c = ▸;", "unexpected ;"},
		{"\ufefflet a = ▸)", "unexpected )"},
		{"f('é色🌱', ▸])", "unexpected ]"},
		{"function paint() {\n  if (a) {\n}\n▸", "the { on line 1 is never closed"},
		{"let a = ▸`one\ntwo\nthree", "unterminated template"},
		{"f();\n▸/* one\ntwo", "comment"},
		{"f(▸'one\n)", "unterminated string"},
		{"let a;\nlet ▸a;", "a has already been declared"},
		{"function paint() {}\nfunction ▸paint() {}", "paint has already been declared"},
		{"function f() { let a; function ▸a() {} }", "a has already been declared"},
		{"function a() {}\nconst { ▸a } = b;", "a has already been declared"},
		{"let a; { function a() {} }\nlet ▸a;", "a has already been declared"},
		{"var a;\nexport function ▸a() {}", "a has already been declared"},
		{"import a from 'a'; let ▸a;", "a has already been declared"},
		{"function paint({ ink, ▸ink }) {}", "ink has already been declared"},
		{"function paint({ box }) { const ▸box = 1; }", "box has already been declared"},
		{"export function paint() {}\nexport { ▸paint };", "exported twice"},
		{"function paint() {}\nexport { paint, ▸act };", "act is exported but not declared"},
		{"let a;\n▸export function () {}", "needs a name"},
		{"function boot() { ▸await f(); }", "async function"},
		{"function boot() { ▸await (1); }", "async function"},
		{"let a = [\n  [1, 2],\n  'b'\n  ▸'c',\n];", "comma is missing"},
		{"let a = [{ a: 1 }\n{ ▸b: 2 }];", "comma is missing"},
		{"function f(a, b) { return a ▸b; }", "missing before it"},
		{"let a = { x: 1, ▸y = 2 };", "name: value"},
		{"let a; a = 1; ▸a?.b = 1;", "cannot be assigned"},
		{"▸1 = 2", "cannot be assigned"},
		{"[a, ▸1] = b", "cannot be assigned"},
		{"for (;;) { a.forEach(() => { ▸continue; }); break; }", "not inside a loop"},
		{"a: for (;;) ▸break b;", "no label b"},
		{"switch (a) { default: f(); default: ▸g(); }", "one default"},
		{"let ▸package = 1;", "reserved word"},
		{"let a; delete ▸a;", "cannot be deleted"},
		{"▸with (a) {}", "not allowed"},
		{`write(▸"\255,0,0\ red")`, "backslash"},
		{`write(▸"\u12")`, "hex digits"},
		{"▸/(a/.test(b)", "unbalanced"},
		{"▸/a/gg", "flags"},
		{"class A { f() { this.▸#b; } }", "#b is not declared"},
		{"class A { constructor() {} ▸constructor() {} }", "one constructor"},
		{"class A { constructor() { ▸super(); } }", "extends"},
		{"▸new.target", "in a function"},
		{"▸return 1", "unexpected return"},
	} {
		checkMarked(t, SeverityError, c[0], c[1])
	}
}

func TestLengthIsCountedAsJavaScriptCountsIt(t *testing.T) {
	fits := "//" + strings.Repeat("é", MaxSourceLength-2)
	if failure := FirstError(Check(fits)); failure != nil {
		t.Error(failure)
	}
	if failure := FirstError(Check("//" + strings.Repeat("🌱", MaxSourceLength/2))); failure == nil ||
		failure.String() != "line 1, column 1: the source has 100002 characters, and the limit is 100000" {
		t.Errorf("got %v", failure)
	}
}

func TestModernJavaScriptPasses(t *testing.T) {
	for _, source := range []string{
		"#!/usr/bin/env node\nlet a = 1_000n ** 2n, b = a?.c?.[0]?.(1) ?? .5e3; b ||= 1; b &&= 2; b ??= 3;",
		"class A extends B { static #n = 0; #m; static { A.#n++; } constructor() { super(); new.target; }" +
			" get #x() { return #m in this; } set #x(v) {} async *[Symbol.asyncIterator]() { yield* super.f(); } f = () => super.g; }",
		"await 1; for await (const a of b) continue; [1, import.meta.url]; await import('a');",
		"let a, b; [a, b = 1, ...c.d] = e; ({ a, b = 2, f: { g = 3 } = {}, ...h } = i); for ({ a = 1 } of j); (a) = 1;",
		"const f = async ({ a = 1, b: [c] = [] } = {}, ...d) => a, g = (h = 1) => ({ h });",
		"a: for (;;) { b: { break b; } switch (c) { case 1: continue a; default: break; } }",
		"if (a) /[/(]'/.test(b); let c = (a) / 2 / 3, d = /(?<n>a)\\)/dgs, e = /[[a]--[(]]/v;\n{}\n/'/.test(e);",
		"try {} catch { } finally {} try {} catch (e) { var e; } var v; var v; function f() { function g() {} function g() {} }",
		"const a = 1; if (a) { function a() {} a(); } function f() { { function b() {} } let b; }",
		"const f = () => {} // no semicolon\n[1].map(f)\nconst g = a => {}\n(g)()",
		"let of, async, get, set, from, as; ({ get, set, static: 1, await: 2, class: 3 }).let;",
		"let a = [, 1, , -2, ...b, new C(), typeof d, `e`, [], {}, () => 1, function f() {}, class {}, { 'g': 1 }, async h => 1];",
		"let a = '\\0 \\x41 \\u0041 \\u{1F331} \\\\1', b = String.raw`\\1${`${a}`}`, π = 3, 色 = 1;",
		"import a, { b as c, } from 'a' with { type: 'json' }; export { a, c as default, }; export * from 'b'; export * as d from 'c';",
	} {
		if failure := FirstError(Check(source)); failure != nil {
			t.Errorf("%s\n%v", source, failure)
		}
	}
}

// Under js/wasm an overflow of the stack would end the test run.
func TestDeepNestingIsRefusedOrChecked(t *testing.T) {
	for _, c := range [][2]string{
		{"", "("}, {"", "["}, {"", "{"}, {"let ", "["}, {"let ", "{a:"}, {"let ", "[/*]*/"}, {"", "`${"}, {"", "!"},
		{"", "a=>"}, {"", "a="}, {"", "a?b:"}, {"", "new "}, {"", "if(a)"}, {"", "a:"}, {"", "async a=>"},
		{"", "class extends "}, {"", "function f(){"}, {"a++ / 1; x = {} /'/'; let ", "["},
	} {
		for _, depth := range []int{190, 990, 1490, (MaxSourceLength - 50) / len(c[1])} {
			if FirstError(Check(c[0]+strings.Repeat(c[1], depth)+")")) == nil {
				t.Errorf("%q %d deep passed", c[1], depth)
			}
		}
	}
	longSum := "a"
	for range 50 {
		longSum = "(" + longSum + strings.Repeat("+1", 900) + ")"
	}
	for _, source := range []string{longSum, strings.Repeat("a=>", 900) + "1", strings.Repeat("if(a);else ", 900) + ";"} {
		if failure := FirstError(Check(source)); failure != nil {
			t.Errorf("%.30s…: %v", source, failure)
		}
	}
}

func TestWarnings(t *testing.T) {
	inPaint := func(body string) string {
		return "export function paint({ wipe, ink, box, circle, shape, mask, write, pan, pen, screen, num, ui, simCount }) {\n" + body + "\n}"
	}
	for _, c := range [][2]string{
		{"function paint({ ▸rect }) { rect(1, 2, 3); }", "rect is not in the piece API: use box"},
		{"export const paint = ($) => { $.ink(0).▸cirlce(1, 2, 3); };", "did you mean circle?"},
		{"function p(api) { const { ▸lerp } = api; lerp(); }\nexport { p as paint };", "did you mean num.lerp?"},
		{"function sim({ num: { ▸sin } }) { sin(1); }", "use Math.sin"},
		{"function act({ ▸e }) { e.is('touch'); }", "{ event: e }"},
		{"function sim({ screen }) { screen.▸center.x; }", "only in boot and paint"},
		{"function paint({ wipe }) { wipe(); ▸ink(0); ink(1); }", "ink is not a global"},
		{"function paint() { ▸document.title = 1; }", "no DOM"},
		{"let speed = 1; function sim() { ▸sped += speed; }", "sped is not defined"},
		{"const t = 0; function sim() { ▸t++; }", "declare it with let"},
		{"▸import { a } from './a.mjs'; function paint() { a(); }", "cannot import"},
		{"▸function draw() {}", "no hooks"},
		{"function paint() {}\nfunction ▸act() {}\nexport { paint };", "act is not exported"},
		{"function paint() {}\nfunction ▸leave() {}", "leave is not exported"},
		{"export const paint = ({ wipe }) => ▸wipe(0).ink(1).box(0, 0, 1);", "stops painting"},
		{"function act({ event: e }) { e.is(▸'click'); }", "there are touch, draw"},
		{"function act({ event }) { event.is(▸'keyboard:down:ArrowUp'); }", `"arrowup"`},
		{"function paint(api) { sky(api); }\nfunction sky({ ink }) { ink(▸'rgb(1,2,3)'); }", "not a colour"},
		{inPaint("num.▸randint(3);"), "did you mean num.randInt?"},
		{inPaint("ink(▸`hsl(${1}, 5%, 5%)`);"), "num.hslToRgb"},
		{inPaint("ink(▸'#f0a');"), "six digits"},
		{inPaint("ink(▸'0x00ff00');"), "six digits"},
		{inPaint("ink(▸'Turqoise', 128);"), "did you mean turquoise?"},
		{inPaint("wipe(▸'fade:navy-sunset:vertical');"), `no colour "sunset"`},
		{inPaint("ink(▸'c128');"), "pass r, g, b"},
		{inPaint("wipe(▸'#00ff00');"), "other than 0"},
		{inPaint("ink(▸0x0000ff);"), "grey"},
		{inPaint("ink(255, 0, 0, ▸0.2);"), "write 51"},
		{inPaint("wipe(0, 0, 0, ▸20);"), "never blends"},
		{inPaint("ink(0).circle(1, 2, 3, ▸'outline');"), "any string here fills"},
		{inPaint("box(1, 2, 3, ▸'stroke');"), "draws nothing"},
		{inPaint("shape([], ▸false);"), "filled: false"},
		{inPaint("shape(▸1, 2, 3, 4, 5, 6);"), "one array"},
		{inPaint("mask({ ▸x: 0, y: 0, w: 1, h: 1 });"), "width, height"},
		{inPaint("write('a', 1, 2, { ▸size: 2 });"), "with the position"},
		{inPaint("new ui.Button(1, 2, 3, 4, ▸'Go');"), "TextButton"},
		{inPaint("box(▸simCount / 2, 0, 1);"), "BigInt"},
		{inPaint("Math.sin(▸simCount);"), "BigInt"},
		{inPaint("circle(▸pen.x, pen.y, 3);"), "pen?.x"},
		{inPaint("▸pan(1, 1);"), "unpan"},
		{inPaint("▸num.perlin(1, 1);"), "not smooth"},
		{"function paint({ wipe, screen }) { wipe(0); ▸screen.pixels[0] = 255; }", "hides these pixels"},
	} {
		checkMarked(t, SeverityWarning, c[0], c[1])
	}
}

func goodPieces() []string {
	sources := []string{
		Starter,
		"function paint({ ink }) { ink('DarkBrown').ink('c127').ink('ff8000').ink('0xFF8000').ink('erase', 9).ink('fade:red-#ff0080:-45'); }",
		"function paint({ ink, net, extra = 1, later }) { ink('red', 0.5).box(extra, 2, 3, 'outline:2*center'); }",
		"export function paint(api) { api.mine = 1; api.mine; api.newer?.(); api.store.anything; api.params.length; }",
		"function paint({ pen, circle }) { if (pen) circle(pen.x, pen.y, 3, 'fill'); }",
		"let held; function act({ event: e, pen }) { held = e.is('draw:2') || e.is('keyboard:down:space'); pen.x; }\n" +
			"function paint({ pen, plot }) { if (held) plot(pen.x, pen.y); }",
		"function paint({ pan, unpan, simCount, wipe }) { pan(1); unpan(); simCount % 2n; Number(simCount) / 2; wipe(0x000000); }",
		"function paint({ wipe, screen, flatten }) { wipe(0); flatten(); screen.pixels[0] = 1; return false; }",
		"const rect = (a) => a; function paint({ box }) { [1].map((box) => box.size); rect(box); { const ink = f; ink('#fff'); } }\nfunction f() {}",
		"function draw({ ink, palette }) { ink(palette.sky); }\nfunction paint(api) { draw({ ...api, palette: {} }); }",
		"const leave = () => {}; export const paint = ({ wipe }) => void wipe(leave()), nohud = true;",
		"function paint() { typeof window === 'undefined' || window.a; new Float32Array(parseInt('1')); console.log(performance.now()); }",
		"\ufeffasync function boot({ painting }) {\r\n  painting(1, 1, ({ wipe }) => wipe(0, 0, 0, 20));\r\n}\r\n",
	}
	for _, example := range examples.All() {
		sources = append(sources, example.Source)
	}
	return sources
}

func TestGoodPiecesRaiseNoAlarm(t *testing.T) {
	for _, source := range goodPieces() {
		if got := Check(source); got == nil || len(got) > 0 {
			t.Errorf("%.200s\n%v", source, got)
		}
	}
}

func FuzzCheck(f *testing.F) {
	for _, source := range goodPieces()[:12] {
		f.Add(source)
	}
	f.Add("({...[a]}) => 1; class A extends B { #a; static {} [b]() { super.c`${/d/}` } } export { A as default }")
	f.Fuzz(func(t *testing.T, source string) {
		lines := 1 + strings.Count(source, "\n") + strings.Count(source, "\r") + strings.Count(source, "\xe2\x80")
		for _, d := range Check(source) {
			if d.Line < 1 || d.Line > lines || d.Column < 1 || d.Column > len(source)+1 || d.Message == "" {
				t.Errorf("%+v", d)
			}
		}
	})
}
