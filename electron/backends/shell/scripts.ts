// The far side of the shell protocol, for any POSIX sh. docs/backends.md describes the conversation.
import { quotePath } from './paths.ts';
import { quote } from './quote.ts';
import { exportLines } from './state.ts';

/** Starts a lane. Without --norc, a bash whose stdin is a socket reads ~/.bashrc. */
export const LANE_COMMAND = 'command -v bash >/dev/null && exec bash --norc -s; exec sh -s';

/** `troupe_say WORDS` prints a mark. Its first byte is only an escape here, so that `set` and `set -x` print none. */
const say = (token: string): string => String.raw`troupe_say() { command printf '\036${token}%s\n' "$*"; }`;

const PRINT_ENVIRONMENT = '{ command -p env -0 || command -p cat /proc/self/environ; } 2>/dev/null';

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
 * `troupe_run JOB SCRIPT` runs in the background, so that the lane goes on reading: it hears a stop, and the end of
 * its input. The job's shell is a new program because only then does it show its own scope to `troupe_end`. `cat`
 * ends when the last process that could write to the job's output has gone.
 */
const RUN = `
troupe_run() {
  {
    {
      (
        trap - HUP INT QUIT TERM PIPE
        export TROUPE_SCOPE="$troupe_scope/$1"
        exec "\${BASH:-sh}" -s 2>&1 <<EOF
$2
EOF
      )
      troupe_say "$1" exit $?
      troupe_say "$1" reported >&7
    } | cat
    troupe_say "$1" idle
  } &
}`;

/** `troupe_open_input` puts a new pipe on descriptor 6, for a background job's stdin. */
const OPEN_INPUT = `
troupe_open_input() {
  folder=$(mktemp -d) && mkfifo "$folder/input" && exec 6<>"$folder/input"
  rm -rf "$folder"
}`;

/** The lane ignores signals, such as a job's `kill 0`. It ends with its input, and its exit trap is the watchdog. */
export function lanePrelude(token: string, scope: string, env: Record<string, string>): string {
  return `${exportLines(env)}
exec 7>&2 2>/dev/null
troupe_scope=${quote(scope)}
${say(token)}${PROCESSES}${END}${RUN}${OPEN_INPUT}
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

/**
 * The report is made after the command and also on exit, because a command may call `exit` or set its own trap.
 * It is left out when the command has taken descriptor 7 for a file.
 */
const report = (job: string): string =>
  `troupe_report() { set +aeux; [ -n "$troupe_reported" ] || [ -f /dev/fd/7 ] || ` +
  `{ troupe_say ${job} begin; command printf '%s\\0' "$PWD"; ${PRINT_ENVIRONMENT} && troupe_say ${job} state; } >&7; ` +
  `troupe_reported=1; }; troupe_reported=; trap '{ troupe_report; } 2>/dev/null' EXIT`;

/** The braces make the job's shell read the whole script before its stdin is taken away. */
export function runRequest(token: string, job: string, script: JobScript): string {
  const steps = [
    say(token),
    `cd -- ${quotePath(script.cwd)} 2>/dev/null || { troupe_say ${job} nowhere; exit 1; }`,
    exportLines(script.exports),
    script.reports ? report(job) : 'exec 7>&-',
    script.hasInput ? 'exec <&6 6<&-' : 'exec </dev/null 6<&-',
    `eval ${quote(script.command)}`,
    script.reports ? '{ troupe_status=$?; troupe_report; exit $troupe_status; } 2>/dev/null' : 'exit',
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
