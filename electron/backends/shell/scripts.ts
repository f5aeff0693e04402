// The remote side of the shell protocol, for any POSIX sh. docs/architecture.md describes the conversation.
import { quote } from '#shared/text.ts';
import { quotePath } from './paths.ts';
import { exportLines } from './state.ts';

/** Starts a lane. Without --norc, a bash whose stdin is a socket reads ~/.bashrc. */
export const LANE_COMMAND = 'command -v bash >/dev/null && exec bash --norc -s; exec sh -s';

/** `troupe_say WORDS` prints a mark. Its first byte is only an escape here, so that `set` and `set -x` print none. */
const say = (token: string): string => String.raw`troupe_say() { command printf '\036${token}%s\n' "$*"; }`;

/** In macOS's bash 3.2, `command -p` gives the program its own PATH, so it is only the fallback. */
const PRINT_ENVIRONMENT =
  '{ /usr/bin/env -0 || command -p env -0 || command -p cat /proc/self/environ; } 2>/dev/null';

/** Starting `env` takes as long as all the rest of a short command. Older versions of bash misquote some values. */
const PRINT_EXPORTS = `case $BASH_VERSION in [5-9].*) builtin declare -px ;; *) ${PRINT_ENVIRONMENT} ;; esac`;

/** `troupe_processes SCOPE` prints `pid:parent:marked` for each live process. With -F, busybox stops at the first NUL. */
const PROCESSES = `
troupe_processes() {
  if [ -r /proc/$$/stat ]; then
    marked=$(grep -ls -e "TROUPE_SCOPE=$1" /proc/[0-9]*/environ)
    for dir in /proc/[0-9]*; do
      read -r stat <"$dir/stat" || continue
      set -- \${stat##*) }
      case $marked in *"$dir/"*) mark=yes ;; *) mark=no ;; esac
      [ "$1" = Z ] || echo "\${dir#/proc/}:$2:$mark"
    done
  else
    ps -axEww -o pid=,ppid=,state=,command= | while read -r pid parent state rest; do
      case $state:$rest in Z*) ;; *"TROUPE_SCOPE=$1"*) echo "$pid:$parent:yes" ;; *) echo "$pid:$parent:no" ;; esac
    done
  fi
}`;

/**
 * `troupe_end SCOPE` kills this shell's descendants, and the processes marked with the scope along with theirs.
 * It freezes them all first, since the children of a dead process can no longer be traced to it. It fails if some
 * will not die.
 */
const END = `
troupe_end() {
  for round in 1 2 3 4 5 6 7 8 9 10; do
    frozen= before=none
    while [ "$frozen" != "$before" ]; do
      before=$frozen
      for row in $(troupe_processes "$1"); do
        pid=\${row%%:*} parent=\${row#*:}
        case " $$ $frozen " in
          *" $pid "*) continue ;;
          *" \${parent%:*} "*) ;;
          *) [ "\${row##*:}" = yes ] || continue ;;
        esac
        kill -s STOP "$pid" && frozen="$frozen $pid"
      done
    done
    [ -n "$frozen" ] || return 0
    kill -s KILL $frozen
  done
  return 1
}`;

/**
 * `troupe_shell JOB` runs the script on its stdin. The job's shell is a new program because only then does it show its
 * own scope to `troupe_end`. `cat` ends when the last process that could write to the job's output has gone.
 */
const SHELL = `
troupe_shell() {
  {
    (
      trap - HUP INT QUIT TERM PIPE
      export TROUPE_SCOPE="$troupe_scope/$1"
      exec "\${BASH:-sh}" -s 2>&1
    )
    troupe_say "$1" exit $?
    troupe_say "$1" reported >&7
  } | cat
  troupe_say "$1" idle
}`;

/**
 * `troupe_warm JOB` starts the next job's shell while the model thinks, and has it read from descriptor 8. Only bash
 * can make such a pipe without writing to a disk.
 */
const WARM = `
troupe_warm() {
  [ -n "$BASH" ] && eval 'exec 8> >(troupe_shell "$1")' && troupe_waiting=$1 && printf %s "$troupe_opening" >&8
}`;

/** `troupe_run JOB SCRIPT` does not wait, so that the lane goes on reading: it hears a stop, and the end of its input. */
const RUN = `
troupe_run() {
  if [ "$1" = "$troupe_waiting" ]; then
    printf '%s\\n' "$2" >&8
    exec 8>&-
  else
    exec 8>&-
    troupe_shell "$1" <<EOF &
$troupe_opening$2
EOF
  fi
}`;

/**
 * `troupe_report JOB` is called after the command and also on exit, because a command may call `exit` or set its own
 * trap. It says nothing when the command has taken descriptor 7 for a file.
 */
const REPORT =
  `troupe_report() { set +aeux; [ -n "$troupe_reported" ] || [ -f /dev/fd/7 ] || ` +
  `{ troupe_say "$1" begin; command printf '%s\\0' "$PWD"; ${PRINT_EXPORTS} && troupe_say "$1" state; } >&7; ` +
  `troupe_reported=1; }; troupe_reported=`;

/** `troupe_open_input` puts a new pipe on descriptor 6, for a background job's stdin. */
const OPEN_INPUT = `
troupe_open_input() {
  folder=$(mktemp -d) && mkfifo "$folder/input" && exec 6<>"$folder/input"
  rm -rf "$folder"
}`;

/** `troupe_strays` says whether an earlier job has left a process behind. The next job's waiting shell is none. */
const STRAYS = `
troupe_strays() {
  all=$(troupe_processes "$troupe_scope/")
  own=$(troupe_processes "$troupe_scope/\${troupe_waiting:-none}")
  found=no
  for row in $all; do
    case $row in *:yes) case $own in *"$row"*) ;; *) found=yes ;; esac ;; esac
  done
  troupe_say lane strays $found
}`;

/** The lane ignores signals, such as a job's `kill 0`. It ends with its input, and its exit trap is the watchdog. */
export function lanePrelude(token: string, scope: string, env: Record<string, string>): string {
  return `${exportLines(env)}
exec 7>&2 2>/dev/null
troupe_scope=${quote(scope)}
troupe_opening=${quote(`${say(token)}; ${REPORT}; `)}
${say(token)}${PROCESSES}${END}${SHELL}${WARM}${RUN}${OPEN_INPUT}${STRAYS}
trap '' HUP INT QUIT TERM PIPE
trap 'troupe_end "$troupe_scope/"; kill -s KILL -- -$$ || kill -KILL -$$' EXIT
{ troupe_say lane begin; ${PRINT_ENVIRONMENT}; troupe_say lane ready; } >&7
`;
}

export interface JobScript {
  command: string;
  cwd: string;
  exports: Record<string, string | null>;
  /** Whether it reports the directory and environment that it ends with. */
  reports: boolean;
  hasInput: boolean;
}

export const STRAYS_REQUEST = 'troupe_strays\n';

export const warmRequest = (job: string): string => `troupe_warm ${job}\n`;

/** The braces make the job's shell read the whole script before its stdin is taken away. */
export function runRequest(job: string, script: JobScript): string {
  const report = `troupe_report ${job}`;
  const steps = [
    `cd -- ${quotePath(script.cwd)} 2>/dev/null || { troupe_say ${job} nowhere; exit 1; }`,
    exportLines(script.exports),
    script.reports ? `trap '{ ${report}; } 2>/dev/null' EXIT` : 'exec 7>&-',
    script.hasInput ? 'exec <&6 6<&-' : 'exec </dev/null 6<&-',
    `eval ${quote(script.command)}`,
    script.reports ? `{ troupe_status=$?; ${report}; exit $troupe_status; } 2>/dev/null` : 'exit',
  ];
  const openInput = script.hasInput ? 'troupe_open_input; ' : '';
  return `${openInput}troupe_run ${job} ${quote(`{ ${steps.join('; ')}; }`)}\n`;
}

/** In the background, because a full pipe must not keep the lane from reading. */
export const inputRequest = (text: string): string => `printf %s ${quote(text)} >&6 &\n`;

export const stopRequest = (job: string): string =>
  `troupe_end "$troupe_scope/${job}"; troupe_say ${job} stopped\n`;

/** A command that kills whatever is marked with a scope, for a transport that has no way of its own. */
export const endScopeCommand = (scope: string): string =>
  `exec 2>/dev/null${PROCESSES}${END}\ntroupe_end ${quote(scope)}`;

/** Runs a command that keeps its stdin. The lines before the scope there set its environment, which `ps` must not show. */
export const programScript = (scope: string, command: string): string => `export TROUPE_SCOPE=${quote(scope)}
eval "$(while IFS= read -r line && [ "$line" != "$TROUPE_SCOPE" ]; do printf '%s\\n' "$line"; done)"
${command}`;
