!include WinMessages.nsh

!macro changePath switches
  nsExec::Exec '"$SYSDIR\WindowsPowerShell\v1.0\powershell.exe" -NoProfile -ExecutionPolicy Bypass -File "$INSTDIR\resources\path.ps1" ${switches}'
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

!macro customInstall
  !insertmacro changePath ""
!macroend

!macro customUnInstall
  !insertmacro changePath "-Remove"
!macroend
