# Terax Qt's marks for PowerShell 5.1 and later. It does nothing in other terminals, so it is safe
# to dot-source at the end of any profile. The marks are in terax_qt/vt/blocks/marks.py.

if (Test-Path variable:global:__terax) { return }
if (-not ($env:TERAX_QT_SECRET -or $env:LC_TERAX_QT)) { return }
$global:__terax = @{
    Secret    = if ($env:TERAX_QT_SECRET) { $env:TERAX_QT_SECRET } else { $env:LC_TERAX_QT }
    Prompted  = $false
    Depth     = 0
    LastError = $null
    ReadLine  = $null
    Line      = ''
    Reports   = [bool]$env:TERAX_QT_REPORT
}
if ($__terax.Reports) { . ([scriptblock]::Create([IO.File]::ReadAllText($env:TERAX_QT_REPORT))) }
$env:TERAX_QT_REPORT = $null
$env:TERAX_QT_SECRET = $null
$env:TERAX_QT_BIN = $null

function global:__terax_osc([string]$Payload) { "$([char]27)]$Payload$([char]7)" }

function global:__terax_mark([string]$Fields, [string]$Text) {
    $Text = $Text.Replace('%', '%25').Replace("`n", '%0A').Replace("`t", '%09') -replace '\p{Cc}'
    # The console's code page may lack any letter beyond ASCII.
    $Text = [regex]::Replace($Text, '[^\x00-\x7f]+', {
        -join [Text.Encoding]::UTF8.GetBytes($args[0].Value).ForEach({ '%{0:X2}' -f $_ })
    })
    [Console]::Write((__terax_osc "7717;$($__terax.Secret);$Fields;$Text"))
}

function global:__terax_last_error { if ($global:Error.Count) { $global:Error[0] } }

function global:__terax_prompt([bool]$Succeeded) {
    # $LASTEXITCODE is a native program's, and may be left over from before a cmdlet that failed.
    $native = Get-Variable LASTEXITCODE -Scope Global -ValueOnly -ErrorAction Ignore
    $raised = -not [object]::ReferenceEquals((__terax_last_error), $__terax.LastError)
    $code = if ($Succeeded) { 0 } elseif ($native -and -not $raised) { $native } else { 1 }
    $folder = $ExecutionContext.SessionState.Path.CurrentFileSystemLocation.ProviderPath
    if ($__terax.Reports) { __terax_report $__terax.Secret $__terax.Line }
    __terax_mark "prompt;$code;$([Net.Dns]::GetHostName())" $folder
    $__terax.Prompted = $true
}

# A framework may call an earlier wrapper from its own prompt; only the outermost one marks.
function global:__terax_wrap_prompt {
    $inner = $function:global:prompt
    $function:global:prompt = {
        $succeeded = $global:?
        $outermost = $global:__terax.Depth++ -eq 0
        try {
            if ($outermost) {
                if (-not $global:__terax.Prompted) { __terax_prompt $succeeded }
                [Console]::Write((__terax_osc '7717;;top'))
            }
            if (-not $succeeded) { Write-Error '' -ErrorAction Ignore }  # hands $? on
            & $inner
        } finally {
            $global:__terax.Depth--
        }
    }.GetNewClosure()
}

__terax_wrap_prompt
if (Test-Path function:PSConsoleHostReadLine) {
    $__terax.ReadLine = $function:PSConsoleHostReadLine
    function global:PSConsoleHostReadLine {
        $succeeded = $global:?
        if (-not $__terax.Prompted) {
            __terax_prompt $succeeded  # the last command replaced the prompt function
            __terax_wrap_prompt
        }
        [Console]::Write((__terax_osc '7717;;input'))
        if (-not $succeeded) { Write-Error '' -ErrorAction Ignore }
        $line = & $__terax.ReadLine
        $__terax.Prompted = $false
        $__terax.Line = "$line"
        $__terax.LastError = __terax_last_error
        if ("$line".Trim()) { __terax_mark 'start;0' $line }
        $line
    }
}
