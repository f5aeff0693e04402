// The shell's own commands, and programs that start other programs.
import { posix } from 'node:path';
import { quote } from '#shared/text.ts';
import { type Call, editInPlace, filesUnder, optionsOf, type Rule, type Rules, writtenTo } from './call.ts';
import { judgeCode } from './code.ts';
import { flag, forked, locate, overwrite, type Scope, touch } from './scope.ts';
import { derivedFrom, FRESH, isKnown, UNKNOWN } from './text.ts';

const ASSIGNMENT = /^(\w+)=(.*)$/s;

/** Sets the variables that `words` begin with, and gives the rest. */
function assign({ variables }: Scope, words: string[]): string[] {
  for (const [at, word] of words.entries()) {
    const [, name, value = ''] = ASSIGNMENT.exec(word) ?? [];
    if (!name) return words.slice(at);
    variables.set(name, value);
  }
  return [];
}

/** Runs the command that follows its options and `skipped` operands. */
const wrapper =
  (valued = '', skipped = 0): Rule =>
  ({ scope, args, input, run }) => {
    const inner = forked(scope);
    const { operands } = optionsOf(args, valued, true);
    return run(inner, assign(inner, operands.slice(skipped)), input);
  };

function env({ scope, args, input, run }: Call): string {
  const { operands, values, has } = optionsOf(args, 'u unset C chdir S', true);
  const inner = { ...forked(scope), cwd: locate(scope, values('C', 'chdir')[0] ?? '.') };
  if (has('i')) inner.variables.clear();
  for (const name of values('u', 'unset')) inner.variables.delete(name);
  return run(inner, assign(inner, [...values('S').flatMap((text) => text.split(' ')), ...operands]), input);
}

function shell({ scope, name, args, input }: Call): string | undefined {
  const { operands, has } = optionsOf(args, 'o O', true);
  const [first, ...rest] = operands;
  if (has('n', 'version')) return undefined;
  const inner = name === 'source' || name === '.' ? scope : forked(scope);
  rest.forEach((arg, at) => inner.variables.set(`${has('c') ? at : at + 1}`, arg));
  if (has('c')) return scope.runScript(inner, first ?? '', input);
  if (!first || has('s') || first === '-' || first === '/dev/stdin') return scope.runScript(inner, input, '');
  const source = writtenTo(scope, first);
  return source === undefined ? undefined : scope.runScript(inner, source, input);
}

function interpreter(call: Call): void {
  const { scope, name, args, input } = call;
  const inline = { python: 'c', node: 'e eval p print', php: 'r' }[name] ?? 'e E';
  const { operands, values, has } = optionsOf(args, `${inline} m W X`, true);
  const [file = '-'] = operands;
  if (has('m', 'version')) return;
  if (/^(perl|ruby)$/.test(name) && has('i')) editInPlace(scope, operands);
  const given = values(...inline.split(' ')).join('\n');
  judgeCode(call, given || (file === '-' ? input : (writtenTo(scope, file) ?? '')));
}

function xargs({ scope, args, input, run }: Call): void {
  const { operands, values } = optionsOf(args, 'I n P L d s a E', true);
  const items = [...new Set((input.trim() || UNKNOWN).split(/\s+/))];
  const [slot] = values('I');
  const commands = slot
    ? items.map((item) => operands.map((word) => word.replaceAll(slot, () => item)))
    : [[...(operands.length > 0 ? operands : ['echo']), ...items]];
  for (const command of commands) run(forked(scope), command, '');
}

function ssh({ scope, args, input }: Call): void {
  const command = optionsOf(args, 'b c D e F i J l L m o p R S W', true).operands.slice(1);
  const boundaries = {
    workspace: '/nowhere',
    home: '/~',
    temp: ['/tmp'],
    troupe: null,
    shared: null,
    followLinks: (path: string) => path,
    isReached: true as const,
  };
  const remote = {
    ...scope,
    boundaries,
    cwd: boundaries.home,
    variables: new Map([['HOME', boundaries.home]]),
  };
  scope.runScript(remote, command.join(' ') || input, input);
}

function kubectl(call: Call): void {
  const { args } = call;
  if (args.includes('exec') && args.includes('--'))
    ssh({ ...call, args: ['pod', ...args.slice(args.indexOf('--') + 1).map(quote)] });
}

/** What the container does is not followed, so a folder that it may write counts as written. */
function docker({ scope, args }: Call): void {
  if (!args.includes('run')) return;
  const volumes = optionsOf(args, 'v volume')
    .values('v', 'volume')
    .filter((it) => /^[/~.].*:/.test(it));
  for (const volume of volumes)
    touch(scope, volume.endsWith(':ro') ? 'read' : 'write', volume.replace(/:.*/, ''));
}

function grep({ scope, name, args, input }: Call): string {
  const { operands, has } = optionsOf(args, 'e f A B C m g t glob type include exclude exclude-dir');
  const paths = operands.slice(has('e', 'f', 'files') ? 0 : 1);
  touch(scope, 'read', ...paths);
  const { home } = scope.boundaries;
  const searchesHome = paths.some((path) => `${home}/`.startsWith(locate(scope, path).replace(/\/?$/, '/')));
  if (searchesHome && has('r', 'R', 'recursive', 'hidden')) touch(scope, 'read', `${home}/.ssh`);
  if (has('l', 'L', 'files', 'files-with-matches')) return filesUnder(paths);
  return paths.length > 0 || has('o', 'r', 'R') || (name === 'rg' && !input) ? derivedFrom(input) : input;
}

export const shellRules: Rules = {
  'cd pushd'({ scope, args }) {
    const [folder = '~'] = optionsOf(args).operands;
    const target = folder === '-' ? (scope.variables.get('OLDPWD') ?? UNKNOWN) : locate(scope, folder);
    scope.variables.set('OLDPWD', scope.cwd);
    scope.cwd = target;
    return '';
  },
  popd({ scope }) {
    scope.cwd = scope.variables.get('OLDPWD') ?? UNKNOWN;
  },
  'export local declare readonly typeset'({ scope, args }) {
    for (const arg of args) assign(scope, [arg]);
    return '';
  },
  unset: ({ scope, args }) => args.forEach((name) => scope.variables.delete(name)),
  read({ scope, args, input }) {
    const line = input.trim().includes('\n') ? derivedFrom(input) : input.trim() || UNKNOWN;
    for (const name of optionsOf(args, 'd p n t u').operands) scope.variables.set(name, line);
    return '';
  },

  echo: ({ args }) =>
    `${args
      .filter((arg) => !/^-[neE]+$/.test(arg))
      .join(' ')
      .replaceAll('\\n', '\n')}\n`,
  printf({ args: [format = '', ...args] }) {
    const filled = format.replaceAll(/%[-\d.]*[a-z]/g, () => args.shift() ?? '');
    return [filled, ...args].join('\n').replaceAll('\\n', '\n');
  },
  'cat head tail sort uniq'({ scope, args, input }) {
    const { operands, values } = optionsOf(args, 'c k t o');
    const files = operands.filter((it) => !/^(-|\+?\d+)$/.test(it));
    overwrite(scope, ...values('o'));
    return files.map((path) => writtenTo(scope, path) ?? UNKNOWN).join('') || input;
  },
  'grep egrep rg': grep,
  ls: ({ args }) => filesUnder(optionsOf(args).operands),
  pwd: ({ scope }) => scope.cwd,
  'realpath readlink': ({ scope, args }) => locate(scope, args.at(-1) ?? '.'),
  dirname: ({ args: [path = '.'] }) => posix.dirname(path),
  basename: ({ args: [path = '.'] }) => (isKnown(path) ? posix.basename(path) : `./${UNKNOWN}`),
  which: ({ args }) => `/usr/bin/${args.at(-1)}`,
  'date seq whoami hostname uname nproc uuidgen': () => `0${UNKNOWN}`,
  mktemp: ({ scope }) => `${scope.boundaries.temp[0]}/${FRESH}`,
  // What these print is meant for `eval`, and only sets variables.
  'ssh-agent pyenv rbenv fnm direnv mise opam brew': () => '',

  eval: ({ scope, args, input }) => scope.runScript(scope, args.join(' '), input),
  trap: ({ scope, args: [code = ''] }) => scope.runScript(forked(scope), code, ''),
  watch: ({ scope, args }) =>
    scope.runScript(forked(scope), optionsOf(args, 'n', true).operands.join(' '), ''),
  'sh bash zsh dash ksh ash fish source .': shell,
  'python node ruby perl php': interpreter,
  'sudo sudoedit doas pkexec'(call) {
    flag(call.scope, 'sudo');
    return wrapper('u g h p C D')(call);
  },
  su({ scope, args, input }) {
    flag(scope, 'sudo');
    return scope.runScript(
      forked(scope),
      optionsOf(args, 'c command').values('c', 'command')[0] ?? input,
      '',
    );
  },
  command: (call) => (/^-[vV]$/.test(call.args[0] ?? '') ? `/usr/bin/${call.args[1]}` : wrapper()(call)),
  'builtin exec nohup setsid time busybox caffeinate xvfb-run': wrapper(),
  'npx bunx uvx': wrapper('p package from'),
  'nice ionice stdbuf': wrapper('n c i o e'),
  env,
  'timeout flock': wrapper('s k w', 1),
  'uv poetry pipenv bundle conda': (call) =>
    /^(run|exec)$/.test(call.args[0] ?? '') ? wrapper('', 1)(call) : '',
  'awk gawk'({ scope, args, input }) {
    for (const [, command = ''] of args.join(' ').matchAll(/\bsystem\("([^"]*)"/g))
      scope.runScript(forked(scope), command, '');
    return derivedFrom(input);
  },
  // It only reads for as long as it can tell that an agent has called it.
  troupe: ({ scope }) => (scope.variables.get('TROUPE_PROFILE') ? undefined : flag(scope, 'troupe')),
  'xargs parallel': xargs,
  ssh,
  kubectl,
  'docker podman': docker,
};
