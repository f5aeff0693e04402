# Adds the troupe command's folder to the user's PATH, or takes it out. NSIS would cut a long PATH short.
param([switch] $Remove)

$bin = Join-Path $PSScriptRoot 'bin'
$key = [Microsoft.Win32.Registry]::CurrentUser.OpenSubKey('Environment', $true)
$path = $key.GetValue('Path', '', 'DoNotExpandEnvironmentNames')
$folders = @($path -split ';' | Where-Object { $_ -and $_ -ne $bin })
if (-not $Remove) { $folders += $bin }
$key.SetValue('Path', ($folders -join ';'), 'ExpandString')
