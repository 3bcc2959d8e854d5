@echo off
rem Starts the game on Windows, by a double click.
set "python=python"
where py >nul 2>nul && set "python=py -3"
%python% "%~dp0scripts\play.py" %*
if errorlevel 1 (
  echo If Python 3.10 or newer is missing, install it first.
  pause
  exit /b 1
)
