// Which options take a value, from each program's Linux manual page.
import type { OptionSyntax } from "./options.ts";

function syntax(valued: string, long = "", { optional = "", flags = "" } = {}): OptionSyntax {
  return { valued, optional, long: long.match(/\S+/g) ?? [], flags: flags.match(/\S+/g) ?? [] };
}

export const optionSyntaxes: ReadonlyMap<string, OptionSyntax> = new Map(
  Object.entries({
    chrt: syntax("DPT", "sched-deadline sched-period sched-runtime"),
    doas: syntax("aCu"),
    env: syntax("aCSu", "argv0 chdir split-string unset"),
    exec: syntax("a"),
    fish: syntax(
      "cCdDfop",
      "command debug debug-output debug-stack-frames features init-command profile profile-startup",
    ),
    flock: syntax("cEw", "command conflict-exit-code length start timeout wait"),
    ionice: syntax("cnpPu", "class classdata pgid pid uid"),
    ltrace: syntax("aADeFlnopsuwx", "align config debug indent library output where"),
    nice: syntax("n", "adjustment"),
    parallel: syntax(
      "aCdDEIjJLnNPsS",
      `arg-file arg-file-sep arg-sep basefile basenameextensionreplace basenamereplace bf bin block block-size
       block-timeout bner bnr bt colsep compress-program ctagstring debug decompress-program delay delimiter
       dirnamereplace dnr env er extensionreplace filter group-by halt halt-on-error header id jl joblog jobs
       limit load max-args max-chars max-procs max-replace-args memfree memsuspend minversion nice parens
       process-slot-var profile recend recstart res results retries return rpl rsync-opts semaphorename
       semaphoretimeout seqreplace shard slf slotreplace sql sqlandworker sqlmaster sqlworker ssh sshdelay
       sshlogin sshloginfile st tag-string tagstring template term-seq termseq tf timeout tmpdir tmpl total
       total-jobs transferfile trc trim wd work-dir workdir`,
      { optional: "eil", flags: "bg compress ctag group semaphore tag transfer" },
    ),
    pkexec: syntax("u", "user"),
    proxychains: syntax("f"),
    proxychains4: syntax("f"),
    rsh: syntax("Fiklop"),
    script: syntax("BcEImoOT", "command echo log-in log-io log-out log-timing logging-format output-limit", {
      optional: "t",
    }),
    setpriv: syntax(
      "",
      `ambient-caps apparmor-profile bounding-set egid euid groups inh-caps landlock-access landlock-rule
       pdeathsig ptracer regid reuid rgid ruid seccomp-filter securebits selinux-label`,
    ),
    ssh: syntax("bBcDeEFiIJlLmoOpPQRSwW"),
    stdbuf: syntax("eio", "error input output"),
    strace: syntax(
      "abeEIoOpPsSuUX",
      `abbrev argv0 attach columns const-print-style decode-pids detach-on env fault inject interruptible kvm
       output raw read signal stack-trace-frame-limit status string-limit summary-columns summary-sort-by
       summary-syscall-overhead syscall-limit trace trace-fds trace-path user verbose write`,
      { flags: "stack-trace summary" },
    ),
    su: syntax("cgGsw", "command group session-command shell supp-group whitelist-environment"),
    sudo: syntax(
      "acCDghprRtTuU",
      "auth-type chdir chroot close-from command-timeout group host login-class other-user prompt role type user",
      { flags: "login" },
    ),
    time: syntax("fo", "format output"),
    timeout: syntax("ks", "kill-after signal"),
    torsocks: syntax("apPu", "address pass port user"),
    watch: syntax("nqs", "equexit interval shotsdir", { optional: "d" }),
    xargs: syntax("adEILnPs", "arg-file delimiter max-args max-chars max-procs process-slot-var", {
      optional: "eil",
    }),
  }),
);

/** The tests and actions of `find` that take one value, which may itself read `-exec`. */
export const valuedFindPrimary =
  /^-(?:i?l?name|i?path|i?wholename|i?regex|regextype|[acm](?:min|time)|[ac]?newer|newer[aBcm][aBcmt]|[gu]id|group|user|x?type|fstype|inum|links|perm|samefile|size|used|context|m(?:ax|in)depth|files0-from|fls|fprint0?|printf)$/;

/** The options that consume the next word before a subcommand. Other programs have none. */
export const valuedBeforeSubcommand: ReadonlyMap<string, readonly string[]> = new Map([
  ["git", ["-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"]],
  [
    "gitleaks",
    `-b -c -f -l -r --baseline-path --config --gitleaks-ignore-path --log-level --log-opts --max-archive-depth
     --max-decode-depth --max-target-megabytes --report-format --report-path`.split(/\s+/),
  ],
]);
