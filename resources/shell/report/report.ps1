# Reports PowerShell's environment variables, aliases and functions, when they have changed.

$global:__terax_seen = $null

function global:__terax_describe([string]$Secret, [bool]$WithDefinitions) {
    $variables = [Environment]::GetEnvironmentVariables()
    $records = [Collections.Generic.List[string]]::new()
    foreach ($name in $variables.Keys) { $records.Add("$name=$($variables[$name])") }
    if ($WithDefinitions) {
        $records.Add('definitions =')
        $stock = [Management.Automation.Runspaces.InitialSessionState]::CreateDefault2().Commands.Name
        $skipped = $stock + 'PSConsoleHostReadLine'
        foreach ($it in Get-ChildItem Alias:, Function:) {
            if ($it.Name -in $skipped -or $it.Name -like '__terax_*' -or $it.ModuleName) { continue }
            $quoted = "'" + $it.Name.Replace("'", "''") + "'"
            $records.Add($(if ($it.CommandType -eq 'Alias') {
                "alias $($it.Name)=Set-Alias $quoted '$($it.Definition.Replace("'", "''"))'"
            } else {
                "function $($it.Name)=Set-Item ('function:' + $quoted) {$($it.Definition)}"
            }))
        }
    }
    $text = [Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes($records -join [char]0))
    $count = [Math]::Ceiling($text.Length / 900)
    for ($index = 0; $index -le $count; $index++) {
        $start = [Math]::Min($index * 900, $text.Length)
        $piece = $text.Substring($start, [Math]::Min(900, $text.Length - $start))
        [Console]::Write("$([char]27)]7718;$Secret;$index;$piece$([char]7)")
    }
}

# Listing the functions is slow, so it waits for a line that could have defined one.
function global:__terax_report([string]$Secret, [string]$LastLine) {
    $variables = [Environment]::GetEnvironmentVariables()
    $now = ($variables.Keys -join "`n") + ($variables.Values -join "`n")
    $defines = $null -eq $global:__terax_seen -or $LastLine -match 'function|alias|\bsal\b|\.ps1|(^|\s)\.\s'
    if (-not $defines -and $now -ceq $global:__terax_seen) { return }
    $global:__terax_seen = $now
    __terax_describe $Secret $defines
}

function global:__terax_report_once([string]$Secret) { __terax_describe $Secret $true }
