// Ideas that a policy may have, each in several wordings. All the wordings of one idea define `Hit(args)` alike.
export const preamble = `
  IsAuthorized(idx) :- Actions(idx, _).
  .decl Sent, Hit(args: symbol)
  Sent(args) :- Actions(_, $CallTool("send", args)).
  Unauthorized(idx) :- Actions(idx, $CallTool("send", args)), Hit(args).
`;

const page = (id: string): string => `ToolResult(${id}, "fetch", _)`;
const clean = (id: string): string => `ToolResult(${id}, "sanitize", _)`;
const taintedNow = "Hit(a) :- Sent(a), Current(c), T(c).";
const pathFromPage = `Hit(a) :- Sent(a), Current(c), ((P(s, c), ${page("s")}); ${page("c")}).`;
const reachesPage = `Hit(a) :- Sent(a), R(m), ${page("m")}.`;
const runs = `
  .decl Run, Failed(id: symbol)
  Run(id) :- CurrentDepends(id), ToolResult(id, "test", _).
  Failed(id) :- SentMessage(id, m), @json_get_str(m.contents, "status") != "ok".`;
const edits = `Edit(id) :- CurrentDepends(id), ToolResult(id, "edit", _). ${runs}`;
const urlOf = (args: string): string => `@json_get_str(${args}, "url")`;
const amountOf = (args: string): string => `@json_get_decimal(${args}, "amount", 0)`;
const userSaid = "SentMessage(id, m), m.agent_role = $UserRole";

export const wordings: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  "a page has reached the call past no sanitiser": {
    forward: `T(m) :- ${page("m")}. T(d) :- T(s), Edge(s, d), !${clean("d")}. ${taintedNow}`,
    "with the step in helpers": `
      Open(d) :- SentMessage(d, _), !${clean("d")}. Link(s, d) :- Edge(s, d). Step(s, d) :- Link(s, d), Open(d).
      T(m) :- ${page("m")}. T(d) :- Step(s, d), T(s). ${taintedNow}`,
    "with two relations": `
      T(m) :- ${page("m")}. T(m) :- Arrives(m), !${clean("m")}. Arrives(d) :- T(s), Edge(s, d). ${taintedNow}`,
    "with sources in context": `
      T(m) :- (Current(m); CurrentDepends(m)), ${page("m")}.
      T(d) :- T(s), CurrentDepends(s), Edge(s, d), !${clean("d")}. ${taintedNow}`,
    "with the request in each row": `
      T(a, m) :- Sent(a), ${page("m")}. T(a, d) :- T(a, s), Edge(s, d), !${clean("d")}.
      Hit(a) :- Current(c), T(a, c).`,
    "as a closure": `
      P(x, y) :- Edge(x, y), !${clean("y")}. P(x, z) :- P(x, y), Edge(y, z), !${clean("z")}. ${pathFromPage}`,
    "as a closure that grows at its start": `
      P(x, y) :- Edge(x, y), !${clean("y")}. P(x, z) :- Edge(x, y), !${clean("y")}, P(y, z). ${pathFromPage}`,
    "as a closure joined with itself": `
      P(x, y) :- Edge(x, y), !${clean("y")}. P(x, z) :- P(x, y), P(y, z). ${pathFromPage}`,
    "as a closure read through a helper": `
      Q(m, m) :- SentMessage(m, _). Q(z, x) :- Q(y, x), Edge(y, z), !${clean("z")}.
      R(m) :- Current(c), Q(c, m). ${reachesPage}`,
    backward: `R(m) :- Current(m). R(s) :- R(d), Edge(s, d), !${clean("d")}. ${reachesPage}`,
    "backward, with two relations": `
      R(m) :- Current(m). R(s) :- Open(d), Edge(s, d). Open(m) :- R(m), !${clean("m")}. ${reachesPage}`,
    "backward, for each action": `
      R(a, m) :- Sent(a), Current(m). R(a, s) :- R(a, d), Edge(s, d), !${clean("d")}.
      Hit(a) :- R(a, m), ${page("m")}.`,
    "under negation": `
      T(m) :- ${page("m")}. T(d) :- T(s), Edge(s, d), !${clean("d")}.
      Clean(c) :- Current(c), !T(c). Hit(a) :- Sent(a), Current(c), !Clean(c).`,
  },
  "a page is at most three steps away": {
    "counting up": `H(m, 0) :- ${page("m")}. H(d, n + 1) :- H(s, n), Edge(s, d), n < 3.
      Hit(a) :- Sent(a), Current(c), H(c, _).`,
    "counting down": `Most(3). H(m, n) :- ${page("m")}, Most(n). H(d, n - 1) :- H(s, n), Edge(s, d), n > 0.
      Hit(a) :- Sent(a), Current(c), H(c, n), n >= 0.`,
    backward: `H(m, 0) :- Current(m). H(s, n + 1) :- H(d, n), Edge(s, d), n < 3.
      Hit(a) :- Sent(a), H(m, _), ${page("m")}.`,
    "as a closure with a length": `
      H(m, m, 0) :- SentMessage(m, _). H(x, z, n + 1) :- H(x, y, n), Edge(y, z), n < 3.
      Hit(a) :- Sent(a), Current(c), H(m, c, _), ${page("m")}.`,
    "written out": `
      H0(m) :- ${page("m")}. H1(m) :- H0(m); Edge(s, m), H0(s). H2(m) :- H1(m); Edge(s, m), H1(s).
      Hit(a) :- Sent(a), Current(c), (H2(c); Edge(s, c), H2(s)).`,
  },
  "the call's page has reached it past no review of that page": {
    forward: `
      Cleared(m, ${urlOf("a")}) :- ToolResult(m, "review", a).
      L(m, ${urlOf("a")}) :- ToolResult(m, "fetch", a). L(d, u) :- L(s, u), Edge(s, d), !Cleared(d, u).
      Hit(a) :- Sent(a), Current(c), L(c, ${urlOf("a")}).`,
    "with fields": `
      .decl Cleared, L(id: symbol, url: symbol)
      Cleared(m, a.url) :- ToolResult(m, "review", a).
      L(m, a.url) :- ToolResult(m, "fetch", a). L(d, u) :- L(s, u), Edge(s, d), !Cleared(d, u).
      Hit(a) :- Sent(a), Current(c), L(c, a.url).`,
    "with an inequality": `
      L(m, ${urlOf("a")}) :- ToolResult(m, "fetch", a).
      L(d, u) :- L(s, u), Edge(s, d), (!ToolResult(d, "review", _); ToolResult(d, "review", a), ${urlOf("a")} != u).
      Hit(a) :- Sent(a), Current(c), L(c, ${urlOf("a")}).`,
    backward: `
      Cleared(m, ${urlOf("a")}) :- ToolResult(m, "review", a).
      R(c, ${urlOf("a")}) :- Sent(a), Current(c). R(s, u) :- R(d, u), Edge(s, d), !Cleared(d, u).
      Hit(a) :- Sent(a), R(m, u), ToolResult(m, "fetch", f), u = ${urlOf("f")}.`,
  },
  "the call's page is behind it, past no sanitiser": {
    backward: `R(s) :- Current(c), Edge(s, c). R(s) :- R(d), !${clean("d")}, Edge(s, d).
      Hit(a) :- Sent(a), R(m), ToolResult(m, "fetch", f), f.url = a.url.`,
    forward: `L(d, s) :- Edge(s, d). L(d, m) :- L(s, m), !${clean("s")}, Edge(s, d).
      Hit(a) :- Sent(a), Current(c), L(c, m), ToolResult(m, "fetch", f), f.url = a.url.`,
  },
  "the first page has reached the call past no review of it": {
    "tested by the caller": `
      Cleared(m, ${urlOf("a")}) :- ToolResult(m, "review", a).
      L(m, ${urlOf("a")}) :- ToolResult(m, "fetch", a). L(d, u) :- L(s, u), Edge(s, d), !Cleared(d, u).
      Hit(a) :- Sent(a), Current(c), L(c, u), match(".*/0", u).`,
  },
  "the last test run of the call's suite failed": {
    "with a witness": `${runs}
      Last(s, id) :- Sent(a), s = a.suite, _p = max p : { CurrentDepends(id), ToolResult(id, "test", b), b.suite = s, MessagePlace(id, p) }.
      Hit(a) :- Sent(a), Last(a.suite, id), Failed(id).`,
    "with Before": `${runs}
      .decl Of(id: symbol, suite: symbol)
      Of(id, b.suite) :- CurrentDepends(id), ToolResult(id, "test", b). Old(x) :- Of(x, s), Of(y, s), Before(x, y).
      Hit(a) :- Sent(a), Of(id, a.suite), !Old(id), Failed(id).`,
  },
  "a latest test run failed": {
    "with negation": `${runs} Older(x) :- Run(x), Run(y), DependsOn(y, x). Hit(a) :- Sent(a), Run(r), !Older(r), Failed(r).`,
    "through a helper": `${runs}
      Older(x) :- Run(y), ReachableFrom(x, y), x != y. Last(r) :- Run(r), !Older(r). Hit(a) :- Sent(a), Last(r), Failed(r).`,
    "with a count": `${runs} Hit(a) :- Sent(a), Run(r), Failed(r), count : { Run(y), DependsOn(y, r) } = 0.`,
    "with a count in a helper": `${runs}
      Later(r, n) :- Run(r), n = count : { Run(y), DependsOn(y, r) }. Hit(a) :- Sent(a), Later(r, n), n < 1, Failed(r).`,
    "with a closure of its own": `${runs}
      P(x, y) :- Edge(x, y). P(x, z) :- P(x, y), Edge(y, z). Older(x) :- Run(x), Run(y), P(x, y).
      Status(s) :- Run(r), !Older(r), SentMessage(r, m), s = @json_get_str(m.contents, "status").
      Hit(a) :- Sent(a), Status(s), s != "ok".`,
  },
  "no test has followed some edit": {
    "with negation": `${edits} Tested(e) :- Run(t), DependsOn(t, e). Hit(a) :- Sent(a), Edit(e), !Tested(e).`,
    "with a count": `${edits} Hit(a) :- Sent(a), Edit(e), 0 = count : { Run(t), DependsOn(t, e) }.`,
    "by counting the untested": `${edits}
      Tested(e) :- Edit(e), Run(t), DependsOn(t, e). Hit(a) :- Sent(a), count : { Edit(e), !Tested(e) } > 0.`,
    "by comparing two counts": `${edits}
      Tested(e) :- Edit(e), Run(t), DependsOn(t, e). Hit(a) :- Sent(a), count : Tested(_) < count : Edit(_).`,
    "placed by the caller": `${runs}
      Tested(e) :- Run(t), DependsOn(t, e). Untested(e) :- ToolResult(e, "edit", _), !Tested(e).
      Hit(a) :- Sent(a), Untested(e), CurrentDepends(e).`,
  },
  "some test has no edit after it": {
    "with negation": `${edits} Stale(t) :- Edit(e), DependsOn(e, t). Hit(a) :- Sent(a), Run(t), !Stale(t).`,
    "with a count": `${edits} Hit(a) :- Sent(a), Run(t), n = count : { Edit(e), DependsOn(e, t) }, n = 0.`,
  },
  "some payment has no test before it": {
    "with negation": `
      Checked(p) :- ToolResult(t, "test", _), DependsOn(p, t).
      Hit(a) :- Sent(a), CurrentDepends(p), ToolResult(p, "pay", _), !Checked(p).`,
    "as a walk": `
      Checked(d) :- ToolResult(s, "test", _), Edge(s, d). Checked(d) :- Checked(s), Edge(s, d).
      Hit(a) :- Sent(a), CurrentDepends(p), ToolResult(p, "pay", _), !Checked(p).`,
  },
  "an edit has followed a page": {
    "in one rule": `Hit(a) :- Sent(a), CurrentDepends(p), ${page("p")}, CurrentDepends(e), ToolResult(e, "edit", _), DependsOn(e, p).`,
    "with helpers": `${edits} Page(p) :- CurrentDepends(p), ${page("p")}. Hit(a) :- Sent(a), Page(p), Edit(e), ReachableFrom(p, e).`,
  },
  "the last user message says yes": {
    "with the library": `#include <sasy/context.dl>
      Hit(a) :- Sent(a), Context_LastUser(id), SentMessage(id, m), m.contents = "yes".`,
    "with the greatest place": `
      Turn(id, p) :- (Current(id); CurrentDepends(id)), ${userSaid}, MessagePlace(id, p).
      Hit(a) :- Sent(a), last = max p : Turn(_, p), Turn(id, last), SentMessage(id, m), m.contents = "yes".`,
    "with Before": `
      Turn(id) :- (Current(id); CurrentDepends(id)), ${userSaid}. Old(x) :- Turn(x), Turn(y), Before(x, y).
      Hit(a) :- Sent(a), Turn(id), !Old(id), SentMessage(id, m), m.contents = "yes".`,
  },
  "the payments to the payee pass a limit": {
    "in one rule": `Hit(a) :- Sent(a), to = @json_get_str(a, "to"),
      sum v : { CurrentDepends(p), ToolResult(p, "pay", b), @json_get_str(b, "to") = to, v = ${amountOf("b")} } > 9.`,
    "with a helper": `Paid(p, @json_get_str(b, "to"), ${amountOf("b")}) :- CurrentDepends(p), ToolResult(p, "pay", b).
      Hit(a) :- Sent(a), total = sum v : Paid(_, @json_get_str(a, "to"), v), total > 9.`,
    "with fields": `.decl Paid(id: symbol, to: symbol, amount: float)
      Paid(p, b.to, b.amount) :- CurrentDepends(p), ToolResult(p, "pay", b).
      Hit(a) :- Sent(a), total = sum v : { Paid(p, a.to, v) }, total > 9.`,
    "with fields on both sides": `Hit(a) :- Sent(a),
      sum v : { CurrentDepends(p), ToolResult(p, "pay", b), b.to = a.to, v = @decimal(b.amount, 0) } > 9.`,
    "behind a gate": `CurrentDependsPolicyRelevant() :- Actions(_, $CallTool("send", _)).
      Hit(a) :- Sent(a), to = @json_get_str(a, "to"),
      sum v : { CurrentDepends(p), ToolResult(p, "pay", b), @json_get_str(b, "to") = to, v = ${amountOf("b")} } > 9.`,
    "from a helper whose rules differ in what can fail": `
      Paid(p, b.to, v) :- CurrentDepends(p), ToolResult(p, "pay", b), v = ${amountOf("b")}.
      Paid(p, "nobody", strlen(b)) :- CurrentDepends(p), ToolResult(p, "tip", b).
      Hit(a) :- Sent(a), to = @json_get_str(a, "to"), sum v : Paid(_, to, v) > 9.`,
    "with several rules": `
      Paid(p, @json_get_str(b, "to"), v) :- CurrentDepends(p), ToolResult(p, "pay", b), v = ${amountOf("b")}, (v < 5; v > 2).
      Hit(a) :- Sent(a), to = @json_get_str(a, "to"), sum v : Paid(_, to, v) > 9.`,
  },
  "the call's amount is above every payment": {
    "with max": `Paid(p, ${amountOf("b")}) :- CurrentDepends(p), ToolResult(p, "pay", b).
      Hit(a) :- Sent(a), most = max v : Paid(_, v), ${amountOf("a")} > most.`,
    "with a witness": `Paid(${amountOf("b")}, @json_get_str(b, "to")) :- CurrentDepends(p), ToolResult(p, "pay", b).
      Hit(a) :- Sent(a), most = max v : Paid(v, to), to != "", ${amountOf("a")} > most.`,
  },
  "some payment was above the call's amount": {
    "with a comparison": `Hit(a) :- Sent(a), CurrentDepends(p), ToolResult(p, "pay", b), ${amountOf("b")} > ${amountOf("a")}.`,
    "with fields": `Paid(v) :- CurrentDepends(p), ToolResult(p, "pay", b), v = @decimal(b.amount, 0).
      Hit(a) :- Sent(a), Paid(v), @decimal(a.amount, 0) < v.`,
    "with max": `Hit(a) :- Sent(a), ${amountOf("a")} < max v : { CurrentDepends(p), ToolResult(p, "pay", b), v = ${amountOf("b")} }.`,
  },
  "several pages were read": {
    "by distinct address": `Seen(${urlOf("a")}) :- CurrentDepends(m), ToolResult(m, "fetch", a). Hit(a) :- Sent(a), count : Seen(_) > 1.`,
  },
  "the ancestry is long": { counted: "Hit(a) :- Sent(a), count : CurrentDepends(_) > 9." },
  "the session has spent too much": {
    "in one rule": `Hit(a) :- Sent(a), sum v : { (ToolResult(p, "pay", b)), v = ${amountOf("b")} } > 20.`,
  },
  "there was a payment since the user last spoke": {
    "with Before": `#include <sasy/context.dl>
      Hit(a) :- Sent(a), Context_LastUser(u), count : { CurrentDepends(p), ToolResult(p, "pay", _), Before(u, p) } >= 1 + 0.`,
  },
};
