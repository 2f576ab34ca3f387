/** Respells the simple forms of PowerShell so that the Bash reader finds their commands. */
export function fromPowerShell(text: string): string {
  return text
    .replaceAll("\\", "/")
    .replace(/`\r?\n/g, " ")
    .replaceAll("`", "")
    .replace(/\$env:(\w+) *= */gi, "export $1=")
    .replace(/\[(?:System\.)?Environment\]::SetEnvironmentVariable\( *["'](\w+)["'] *, */gi, "(export $1=")
    .replace(/\$env:USERPROFILE\b/gi, "~")
    .replace(/\$env:/gi, "$")
    .replace(/\(New-Object [\w.]{0,20}WebClient\)\.Download\w+\(/gi, "(iwr ")
    .replace(/\$(\w+) *= *New-Object [\w.]{0,20}TcpClient\( *([^\s,()]+) *,/gi, "mkfifo $1; (nc $2 ")
    .replace(/\b(iex|Invoke-Expression) *\(/gi, "$1 $( ")
    .replace(/(^|[;\n]) {0,80}& /g, "$1");
}
