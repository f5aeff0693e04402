// What one simple command risks. A program that is not named here is judged by the paths in its arguments alone.
import { posix } from 'node:path';
import type { Risk } from '#shared/approvals.ts';
import { type Call, writtenTo } from './call.ts';
import { fileRules } from './file-rules.ts';
import { git } from './git-rule.ts';
import { flag, forked, type Scope, touch } from './scope.ts';
import { shellRules } from './shell-rules.ts';
import { destroysData } from './sql.ts';
import { derivedFrom, DOWNLOADED, isKnown, setOf, shown } from './text.ts';

const RULES = new Map(
  Object.entries({ ...shellRules, ...fileRules, git }).flatMap(([names, rule]) =>
    names.split(' ').map((name) => [name, rule] as const),
  ),
);

/** Matched against the program's name and its arguments. */
const RISKY_FORMS: [Risk, RegExp][] = [
  [
    'system',
    /^(shutdown|reboot|halt|poweroff|mkfs[.\w]*|mkswap|wipefs|fdisk|parted|killall5|u?mount \S+|passwd|chsh)( |$)/,
  ],
  [
    'system',
    /^(user|group)(add|del|mod) |^(iptables|nft|ufw) (?!-L|list|status)|^diskutil (erase|partition)/,
  ],
  [
    'system',
    /^(systemctl|service|launchctl) (.* )?(start|stop|restart|enable|disable|mask|unload|reboot|poweroff)( |$)/,
  ],
  [
    'system',
    /^(apt|apt-get|dnf|yum|apk|zypper|brew|snap) (.* )?(install|add|remove|del|purge|uninstall|upgrade)( |$)/,
  ],
  ['system', /^crontab (?!-l)|^kill .+ -1$|^sysctl -w|^defaults (write|delete)/],
  ['system', /^killall |^pkill (.* )?-(9|KILL|u)\b|^pip3? install .*--(user|break-system-packages)\b/],
  ['service', /^(docker|podman) (.* )?(prune|volume rm|down (.* )?(-v|--volumes))( |$)/],
  [
    'service',
    /^(terraform|tofu|pulumi|cdk) (.* )?(-?destroy|-auto-approve)( |$)|^(kubectl|helm) (.* )?(delete|uninstall|drain) /,
  ],
  ['service', /^(aws|gcloud|gsutil|az|gh) (?!api |pr |issue )(.* )?(rm|rb|delete[-\w]*|terminate-\S+)( |$)/],
  ['service', /^(npm|pnpm|yarn|cargo|twine|gem) ((un)?publish|upload|push)\b(?!.*--dry-run)/],
  [
    'sql',
    /^(dropdb|mysqladmin .*drop) |\b(rails|rake) db:(drop|reset)|^prisma migrate reset|\bmanage\.py flush/,
  ],
  [
    'credentials',
    /^(security (find-\w+-password|dump-keychain)|secret-tool (lookup|search)|gh auth token|gpg .*--export-secret)/,
  ],
];

const DATABASE_CLIENT =
  /^(psql|mysql|mariadb|sqlite3?|duckdb|clickhouse(-client)?|sqlcmd|cqlsh|mongo(sh)?|redis-cli)$/;

/** These open none of their arguments, or have a rule that knows which. */
const OPENS_NOTHING = setOf(`
  echo printf ls cd pushd test [ stat du df which type export local declare dirname basename realpath readlink
  grep egrep rg sed gsed ssh ssh-add scp rsync find rm sudo env xargs sh bash eval troupe`);

/** `--file=PATH`, `if=PATH` and `@PATH` name files too. */
const pathsAmong = (args: string[]): string[] =>
  args
    .filter((arg) => arg.length < 1000 && !arg.includes('://'))
    .map((arg) => arg.replace(/^[-\w]+=/, '').replace(/^@/, ''))
    .filter((arg) => !arg.startsWith('-'));

function judgeDatabase({ scope, name, args, input }: Call): void {
  const viaContainer = /^(docker|podman|kubectl)/.test(name) && args.some((arg) => DATABASE_CLIENT.test(arg));
  if ((!DATABASE_CLIENT.test(name) && !viaContainer) || args.includes(':memory:')) return;
  const texts = [input, ...args.map((arg) => writtenTo(scope, arg) ?? arg.replace(/^(--\w+=|-\w)/, ''))];
  if (texts.some(destroysData)) flag(scope, 'sql');
}

/** Gives what the command prints, as far as that is known. */
export function runProgram(scope: Scope, [program, ...args]: string[], input: string): string {
  if (program === undefined) return '';
  const name = posix.basename(program).replace(/(?<=^python)[\d.]+$|\.exe$/, '');
  const script = program.includes('/') ? writtenTo(scope, program) : undefined;
  if (script !== undefined) {
    const language = /^#!.*\b(python|node|ruby|perl)/.exec(script)?.[1];
    return runProgram(forked(scope), [language ?? 'sh', program, ...args], input);
  }
  if (!isKnown(name)) flag(scope, name.includes(DOWNLOADED) ? 'download' : 'unclear');

  const call: Call = { scope, name, args, input, run: runProgram };
  const line = [name, ...args].join(' ');
  // Also as it is without a path or a wrapper before it, so that no pattern in `approvals.deny` is missed.
  if (shown(line) !== scope.step) scope.judgement.steps.push(shown(line));
  const head = line.slice(0, 500);
  for (const [risk, form] of RISKY_FORMS) if (form.test(head)) flag(scope, risk);
  judgeDatabase(call);
  if (!OPENS_NOTHING.has(name)) touch(scope, 'read', ...pathsAmong(args));
  return RULES.get(name)?.(call) ?? derivedFrom(input);
}
