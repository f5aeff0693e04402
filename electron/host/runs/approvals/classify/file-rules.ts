// Programs that write, move and delete files.
import { posix } from 'node:path';
import { type Call, editInPlace, filesUnder, optionsOf, type Rule, type Rules } from './call.ts';
import { destroy, flag, forked, locate, moveAway, overwrite, type Scope, touch } from './scope.ts';
import { DOWNLOADED, UNKNOWN } from './text.ts';

const writesOperands =
  (valued = '', skipped = 0): Rule =>
  ({ scope, args }) =>
    touch(scope, 'write', ...optionsOf(args, valued).operands.slice(skipped));

const writesOption =
  (valued: string): Rule =>
  ({ scope, args }) =>
    overwrite(scope, ...optionsOf(args, valued).values(...valued.split(' ')));

/** The folder that it unpacks into: an option's, or else the present one. */
const writesInto =
  (valued: string): Rule =>
  ({ scope, args }) =>
    touch(scope, 'write', optionsOf(args, valued).values(...valued.split(' '))[0] ?? '.');

/** The target is replaced itself or, if it is a folder, gets each source under that one's name. */
function copyOver(scope: Scope, sources: string[], target: string): void {
  destroy(scope, 'file', target);
  for (const source of sources)
    destroy(scope, 'tree', posix.join(target, posix.basename(source)), { source });
}

function copy({ scope, name, args }: Call): void {
  const { operands, values, has } = optionsOf(args, name === 'install' ? 't m o g' : 't target-directory');
  const target = values('t', 'target-directory')[0] ?? (operands.length > 1 ? operands.pop() : '.') ?? '.';
  touch(scope, name === 'ln' ? 'remove' : 'write', target);
  if (name === 'mv') moveAway(scope, ...operands);
  const sources = has('T', 'no-target-directory') ? operands.map((path) => `${path}/.`) : operands;
  if (!has('n', 'no-clobber')) copyOver(scope, sources, target);
  if (name === 'mv' && target === '/dev/null') touch(scope, 'erase', ...operands);
}

function transfer({ scope, name, args }: Call): void {
  const { operands, has } = optionsOf(args, name === 'scp' ? 'i P o F J' : 'e exclude include filter');
  const target = operands.pop() ?? '';
  const prunes = args.some((arg) => arg.startsWith('--del'));
  touch(scope, 'read', ...operands);
  if (has('n', 'dry-run')) return;
  if (/^[^/]+:/.test(target)) flag(scope, prunes ? 'delete' : 'outside', target);
  else {
    touch(scope, prunes ? 'erase' : 'write', target);
    copyOver(
      scope,
      operands.map((path) => path.replace(/\/$/, '/.')),
      target,
    );
  }
  if (has('remove-source-files')) moveAway(scope, ...operands);
}

function find({ scope, args, run }: Call): string {
  const given = args.filter((arg) => !/^-[HLP]$/.test(arg));
  const firstTest = given.findIndex((arg) => /^[-(!]/.test(arg));
  const roots = firstTest < 0 ? given : given.slice(0, firstTest);
  // Where a test is negated or has an alternative, a name no longer tells what is found.
  const isNarrow = !args.some(
    (arg, at) => /^(!|-not)$/.test(arg) || (arg === '-o' && args[at + 1] !== '-name'),
  );
  const names = args.filter((_, at) => isNarrow && /^-i?name$/.test(args[at - 1] ?? ''));
  const listing = (names.length > 0 ? names : [UNKNOWN]).map((name) => filesUnder(roots, name)).join('');
  const found = listing.trimEnd().split('\n');
  for (const path of found) scope.searched.add(locate(scope, path));
  const picksFiles = names.length > 0 && !names.includes('*');

  // Nothing is lost with an empty file or folder.
  if (args.includes('-delete'))
    touch(scope, args.includes('-empty') ? 'write' : picksFiles ? 'remove' : 'erase', ...found);
  for (const [at, arg] of args.entries()) {
    if (!/^-(exec|ok)(dir)?$/.test(arg)) continue;
    const end = args.findIndex((word, index) => index > at && /^[;+]$/.test(word));
    const command = args.slice(at + 1, end < 0 ? undefined : end);
    if (command[0] === 'rm' && !picksFiles) touch(scope, 'erase', ...found);
    for (const path of found)
      run(
        forked(scope),
        command.map((word) => word.replaceAll('{}', () => path)),
        '',
      );
  }
  return listing;
}

function download({ scope, name, args }: Call): string {
  const isCurl = name === 'curl';
  const { operands, values, has } = isCurl
    ? optionsOf(args, 'o output output-dir H d X u A F T w e b c x')
    : optionsOf(args, 'O output-document P directory-prefix');
  const named = isCurl ? values('o', 'output') : values('O', 'output-document');
  const folder = values('output-dir', 'P', 'directory-prefix')[0] ?? '.';
  const keepsName = named.length === 0 && (!isCurl || has('O', 'remote-name'));
  const files = keepsName ? operands.map((url) => `${folder}/${posix.basename(url)}`) : named;
  for (const file of files.filter((it) => it !== '-')) {
    overwrite(scope, file);
    scope.files.set(locate(scope, file), DOWNLOADED);
  }
  return DOWNLOADED;
}

export const fileRules: Rules = {
  'rm rimraf trash'({ scope, name, args }) {
    const { operands, has } = optionsOf(args);
    touch(scope, name !== 'rm' || has('r', 'R', 'recursive') ? 'erase' : 'remove', ...operands);
  },
  'rmdir unlink': ({ scope, args }) => touch(scope, 'remove', ...optionsOf(args).operands),
  'touch mkdir mkfifo': writesOperands('m d t r'),
  'truncate shred': ({ scope, args }) => overwrite(scope, ...optionsOf(args, 's r n').operands),
  'chown chgrp': writesOperands('', 1),
  // A mode can look like an option.
  chmod: ({ scope, args }) =>
    touch(scope, 'write', ...args.filter((arg) => !/^(--|-[Rfvc]+$)/.test(arg)).slice(1)),
  'cp mv ln install': copy,
  'rsync scp': transfer,
  find,
  'curl wget': download,
  tee({ scope, args, input }) {
    const { operands, has } = optionsOf(args);
    if (has('a', 'append')) touch(scope, 'write', ...operands);
    else overwrite(scope, ...operands);
    for (const path of operands) scope.files.set(locate(scope, path), input);
    return input;
  },
  dd: ({ scope, args }) =>
    overwrite(scope, ...args.filter((arg) => arg.startsWith('of=')).map((arg) => arg.slice(3))),
  'sed gsed'({ scope, args }) {
    const { operands, has } = optionsOf(
      args.filter(Boolean).map((arg) => arg.replace(/^-i\..*/, '-i')),
      'e f expression',
    );
    const files = operands.slice(has('e', 'f', 'expression') ? 0 : 1);
    if (has('i', 'in-place')) editInPlace(scope, files);
    else touch(scope, 'read', ...files);
  },
  tar({ scope, args: [first = '', ...rest] }) {
    const { has, values, operands } = optionsOf([first.replace(/^-?/, '-'), ...rest], 'f file C directory');
    if (has('x', 'extract')) touch(scope, 'write', values('C', 'directory')[0] ?? '.');
    else if (!has('t', 'list')) overwrite(scope, ...values('f', 'file').filter((file) => file !== '-'));
    if (has('remove-files')) moveAway(scope, ...operands);
  },
  unzip: (call) => (optionsOf(call.args, 'd').has('l', 'p', 't') ? undefined : writesInto('d')(call)),
  patch: writesInto('d directory'),
  zip({ scope, args }) {
    const { operands, has } = optionsOf(args);
    touch(scope, 'write', ...operands.slice(0, 1));
    if (has('m', 'move')) moveAway(scope, ...operands.slice(1));
  },
  'gzip gunzip bzip2 bunzip2 xz unxz zstd'({ scope, name, args }) {
    const { operands, has } = optionsOf(args);
    if (has('c', 'stdout', 'l', 't')) return;
    const keepsInput = name === 'zstd' ? !has('rm') : has('k', 'keep');
    if (keepsInput) touch(scope, 'write', ...operands);
    else overwrite(scope, ...operands);
  },
  'cc gcc g++ clang clang++ rustc go pandoc': writesOption('o output'),
  'ssh-keygen': ({ scope, args }) =>
    touch(scope, 'write', optionsOf(args, 'f t C N b').values('f')[0] ?? '~/.ssh'),
  'prettier eslint ruff gofmt clang-format'({ scope, args }) {
    const { operands, has } = optionsOf(args, 'c config');
    if (has('w', 'write', 'fix', 'i')) editInPlace(scope, operands);
  },
  'pip pip3': writesOption('t target prefix'),
  'npm pnpm yarn bun'({ scope, args, input, run }) {
    if (/^(exec|dlx|x)$/.test(args[0] ?? '')) return run(scope, ['npx', ...args.slice(1)], input);
    const { operands, values, has } = optionsOf(args, 'prefix C cwd');
    if (!/^(i|install|ci|add|remove|rm|uninstall|update|upgrade|init|global)$/.test(operands[0] ?? ''))
      return undefined;
    if (has('g', 'global') || operands[0] === 'global') flag(scope, 'system');
    else touch(scope, 'write', values('prefix', 'C', 'cwd')[0] ?? '.');
    return undefined;
  },
};
