// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell expansions
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { analyseShell } from "../shell/analyse.ts";
import { cmdEgressClass, cmdHiddenInCode, cmdInvokes, cmdRunsSub, dangerousRm } from "./shell.ts";

/** One command a line, with ⏎ for a newline inside it. */
const lines = ({ raw }) =>
  raw[0]
    .trim()
    .split("\n")
    .map((line) => line.trim().replaceAll("⏎", "\n"));

describe("a program runs", () => {
  test.each([
    ...lines`
      ! a |& probe &
      (a; { probe; })
      if a; then b; elif probe; then c; fi
      for ((i = $(probe); ; )); do a; done
      select a in b; do probe; done
      case a in b) ;; c) probe;; esac
      f() { probe; }
      coproc probe
      [[ -n $(probe) ]]
      (( 1 + $(probe) ))
      echo $(( '$(probe)' ))
      a > >(probe)
      a "it's $(probe)"
      export A=(1 $(probe))
      A=1 >out B=2 2>&1 ./x/PROBE
      p'r'"o"\b$'\145'
      a $(probe
      a "$(b; probe
      a $((1 + $(probe
      sh -c 'probe
      cat <<E⏎'$(probe)'
      a;; probe
      [[ a b c ]]; probe
      time -p probe
      time -f %e probe
      a | time A=1 b | probe
      env - A=1 a-b=2 probe
      env -S'-i A=1' probe
      env --split-string='a; probe'
      bash -euo pipefail -c probe
      bash -c -e -- probe
      bash --rcfile x --norc +O extglob -xc probe
      fish --command=probe
      fish -C probe x.fish
      su - root -lc probe
      su --session-command probe
      script out -qc probe
      flock lock --command probe
      eval -- 'a;' probe
      eval A=1 probe
      eval ! probe
      watch -n 1 -d 'a |' probe
      watch -x sh -c 'a b; probe'
      parallel -j 4 --tag --joblog x probe ::: a
      ssh -vp22 -o A=b host -l me probe
      rsh -l me host probe
      sh <<< probe
      sudo bash -s a <<'E'⏎probe⏎E
      bash - <<-E⏎	a \$(probe)⏎	E
      { bash /dev/stdin; } <<< probe
      ssh host bash <<< probe
      find . -exec a {} + -okdir probe \;
      find . -name -exec -execdir probe \;
      git -c alias.a=b -c alias.b='!probe' a`,
    "a `b \\`probe\\``",
    'a "${b:-$(probe)}"',
  ])("in %j", (command) => expect(cmdInvokes(command, "probe")).toBe(1));

  test.each(lines`
    a probe # ; probe
    for probe in probe; do a; done
    probe() { a; }
    probe=1 a > probe
    {probe,a}
    prob?
    probe/a
    a \$\(probe\) "\$(probe)" "<(probe)"
    cat <<\E⏎$(probe)⏎E
    cat <<E⏎probe \$(probe)⏎E
    command -pV probe
    sh -c a probe
    sh x.sh -c probe
    sh x.sh <<< probe
    sh -c a <<< probe
    env -S a probe
    su probe
    script probe
    ssh probe
    ssh host <<< probe
    parallel a ::: probe
    find probe -exec a + -exec probe \;
    docker exec box probe`)("not in %j", (command) => expect(cmdInvokes(command, "probe")).toBe(0));

  test.each(lines`
    env -iu A -C /x --unset B --default-signal
    sudo -Eu me -g us --login A=1 --chdir /x -H --
    sudo --us me -pword
    command -p
    exec -cla name
    builtin
    nohup --
    setsid -fw
    stdbuf -oL -e 0 --input 0
    unbuffer -p
    xargs -0rn 1 -I {} -i -l -eEND --max-procs 2 --replace
    doas -nu me
    pkexec --user me --keep-cwd
    nice -5 -n 3 --adjustment 1
    ionice -tc 2 --classdata 7
    /usr/bin/time -vo out --format %e
    strace -fe trace=all -o out -s99 --summary --trace all
    ltrace -Sl lib -n 2
    catchsegv eatmydata busybox
    firejail --net=none --private
    setpriv --reuid 1 --clear-groups
    proxychains -q -f conf proxychains4 -f conf
    torsocks -iP 9050
    timeout -k 1 --sig HUP --foreground 5
    chrt -dT 5 0
    taskset -c 0,1
    flock -nE 3 lock
    setarch x86_64 -R
    setarch -R i686
    setarch -R`)("after %j, and its argument does not", (wrapper) => {
    expect(["probe", "other"].map((name) => cmdInvokes(`${wrapper} probe other`, name))).toEqual([1, 0]);
  });
});

test.each([
  ["git --work-tree x --namespace y --config-env a=b -p pull", 1],
  ["git --exec-path x pull", 0],
  ["git -c Alias.P='pull --rebase' p", 1],
  ["git -c alias.p=pull -c alias.p=log p", 0],
  ["git -c alias.a=b -c alias.b=a a", 0],
  ["git -c alias.g='!git' g pull", 1],
  ["git -C alias.p=pull p", 0],
  ["env -S git pull", 1],
])("%j pulls: %d", (command, expected) => expect(cmdRunsSub(command, "Git", "PULL")).toBe(expected));

test.each([
  ["$1 PROBE", 1],
  ["`a` # probe", 1],
  ["$1/a probe", 0],
  ["sudo $1 probe", 1],
  ["sh -c '$1' probe", 1],
  ["a probe ${1}", 1],
  ["a probe $1 $$ $((1)) <(b)", 0],
  ["a probe_x 1probe $B", 0],
  ["a $(b # probe\n)", 0],
  ["a $B <<E\nprobe\nE", 1],
  ["a $B <<'E'\nprobe\nE", 0],
  ["a `b \\$c # probe`", 0],
  ["sh <<'E'\na probe $B\nE", 1],
  ["cat <<'E' | sudo sh -s\nprobe\nE", 1],
  ["a probe | (b; sh)", 1],
  ["sh <(a probe)", 1],
  ["a probe | sh x.sh", 0],
  ["a probe | sh -c b", 0],
  ["a probe | sh < x.sh", 0],
  ["sh | a probe", 0],
])("%j has egress class %d", (command, expected) => expect(cmdEgressClass(command, "probe")).toBe(expected));

test.each([
  ["rm x --R -vF", 1],
  ["xargs rm -rf", 1],
  ["rm -r -- -f", 0],
  ["rm -f --preserve-root --interactive=never", 0],
  ["rm -r --forced", 0],
])("%j is a dangerous rm: %d", (command, expected) => expect(dangerousRm(command)).toBe(expected));

test.each([
  ...[
    "a 'b'~",
    "A=~ b",
    "a > ~",
    "for a in ~; do b; done",
    "a ${b:-~}",
    "a {b,~}",
    "a $B~",
    "sudo 'a~'",
    "eval 'a ~'",
    "$'a\\u200d'",
  ].map((command) => [command, 1]),
  ...[
    "a $'~'",
    "A='~' b",
    'a "${b:-~}"',
    "a \"$(b '~')\"",
    "sh -c 'a \"~\" # ~'",
    "a <<< '~'",
    "a $(b <<E\n~\nE\n)",
  ].map((command) => [command, 0]),
])("%j, with a joiner for ~, hides it in code: %d", (command, expected) => {
  expect(cmdHiddenInCode(command.replaceAll("~", "\u200d"))).toBe(expected);
});

test.each(["eval ", "sudo -n ", "a; ", "ssh host "])("a long chain of %j is read exactly", (link) => {
  const command = `${link.repeat(10_000)}probe other`;
  expect(["probe", "other"].map((name) => cmdInvokes(command, name))).toEqual([1, 0]);
});

test.each(["$(", '"$(', "$((", "( ", "${a:-", "find -exec ", "sh <<E\n", "a <<E "])(
  "past the limits, a chain of %j may run whatever it spells",
  (link) => {
    const command = `${link.repeat(11_000)}g'i't pull; r"m" -rf x`;
    expect(analyseShell(command).unreadable).toBe(true);
    expect([
      cmdEgressClass(command, "git"),
      cmdRunsSub(command, "git", "pull"),
      dangerousRm(command),
    ]).toEqual([2, 1, 1]);
    expect(cmdInvokes(command, "probe")).toBe(0);
  },
);

test("past the limits, an escape may spell any program", () => {
  expect(cmdInvokes(`${"$(".repeat(300)}$'\\x70robe'`, "probe")).toBe(1);
});

test("no text hides the command on the line before it, or throws", () => {
  const pieces = "$( ) (( ` ' \" \\ ${ } { [[ ]] ; ;; | & <<E E < if case in sh -c eval = # \n \ud800".split(
    " ",
  );
  const text = fc.string({ unit: fc.constantFrom(" ", ...pieces), maxLength: 25, size: "max" });
  fc.assert(
    fc.property(text, (rest) => cmdInvokes(`probe\n${rest}`, "probe") === 1),
    { seed: 3, numRuns: 2000 },
  );
});

test("the analysis relates commands to their pipes, substitutions, parents and redirections", () => {
  const [get, filter, sudo, tee] = analyseShell('{ filter "$(get)" | sudo A=1 tee -a x; } 2> log').commands;
  expect(filter.args[0]).toMatchObject({ expands: true, substitutions: [{ opener: "$(", commands: [get] }] });
  expect(tee.pipedFrom).toEqual([get, filter]);
  expect(tee.parent).toBe(sudo);
  expect(tee.assignments).toMatchObject([{ name: "A", value: { value: "1" } }]);
  expect(tee.redirections).toMatchObject([{ operator: ">", descriptor: 2, target: { value: "log" } }]);
});
