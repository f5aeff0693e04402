@echo off
rem The troupe command of the packaged app. With no arguments it opens the app.
setlocal
set ELECTRON_RUN_AS_NODE=
if "%~1%TROUPE_PROFILE%"=="" start "" "%~dp0..\..\Troupe.exe" & exit /b 0
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Troupe.exe" "%~dp0..\app\out\main\cli.js" %*
exit /b %errorlevel%
