import { posix } from 'node:path';
import type { Risk } from '#shared/approvals.ts';
import { type Call, filesUnder, type Options, optionsOf } from './call.ts';
import { destroy, flag, locate, moveAway, type Scope, touch } from './scope.ts';
import { setOf, UNKNOWN } from './text.ts';

const CHANGES_FILES = setOf(
  'add am apply checkout cherry-pick clean commit merge mv pull rebase reset restore revert rm stash switch',
);

const isEverything = ({ operands }: Options): boolean =>
  operands.some((path) => /^(\.\/?|\*|:\/)$/.test(path));

const RISKY: Record<string, [Risk, (options: Options) => boolean]> = {
  push: [
    'push',
    ({ has, operands }) =>
      !has('n', 'dry-run') &&
      (has('f', 'force', 'force-with-lease', 'mirror', 'd', 'delete', 'prune') ||
        operands.some((ref) => /^[+:]/.test(ref))),
  ],
  reset: ['discard', ({ has }) => has('hard')],
  clean: ['discard', ({ has }) => has('f', 'force') && !has('n', 'dry-run', 'X')],
  checkout: ['discard', (options) => options.has('f', 'force') || isEverything(options)],
  switch: ['discard', ({ has }) => has('f', 'force', 'discard-changes')],
  restore: [
    'discard',
    (options) => isEverything(options) && (!options.has('S', 'staged') || options.has('W', 'worktree')),
  ],
  branch: ['discard', ({ has }) => has('D') || (has('d', 'delete') && has('f', 'force'))],
  worktree: ['discard', ({ has, operands }) => operands[0] === 'remove' && has('f', 'force')],
  'filter-branch': ['discard', () => true],
  'filter-repo': ['discard', ({ has }) => !has('analyze', 'dry-run')],
  stash: ['discard', ({ operands }) => operands[0] === 'clear'],
  config: [
    'outside',
    ({ has, operands }) => has('global', 'system') && !has('get') && (operands.length > 1 || has('unset')),
  ],
  credential: ['credentials', () => true],
};

const first = ({ operands }: Options, form: RegExp): boolean => form.test(operands[0] ?? '');

/** What removes history, or the last name of some. Undo never touches a repository's own data. */
const IRREVERSIBLE: Record<string, (options: Options, settings: string[]) => boolean> = {
  stash: (options) => first(options, /^(drop|clear)$/),
  reflog: (options) => first(options, /^(expire|delete|drop)$/),
  gc: ({ values }, settings) =>
    values('prune').some((age) => age !== 'never') || settings.some((it) => /^gc\..*expire/i.test(it)),
  prune: () => true,
  repack: ({ has }) => has('a') && has('d') && !has('k', 'keep-unreachable', 'cruft'),
  branch: ({ has, operands }) =>
    has('D') ||
    (has('d', 'delete') && has('f', 'force')) ||
    // With one name it is the usual `git branch -M main` of a new repository.
    (operands.length > 1 && (has('M', 'C') || (has('m', 'move', 'c', 'copy') && has('f', 'force')))),
  tag: ({ has }) => has('d', 'delete', 'f', 'force'),
  'update-ref': ({ has }) => has('d', 'stdin'),
  remote: (options) => first(options, /^(remove|rm)$/),
  worktree: (options) => first(options, /^remove$/) && options.has('f', 'force'),
  submodule: (options) => first(options, /^(deinit|update)$/) && options.has('f', 'force'),
  lfs: (options) => first(options, /^prune$/),
  'filter-branch': () => true,
  'filter-repo': ({ has }) => !has('analyze'),
};

/** Notes the files of the working tree that a verb overwrites or removes with no copy in git. */
function destroyFiles(scope: Scope, verb: string, args: string[], { has, operands }: Options): void {
  const isForced = has('f', 'force', 'discard-changes');
  // A path that begins with a colon starts at the top of the repository, wherever that is.
  const all = (paths: string[]): void =>
    paths.forEach((path) => destroy(scope, 'files', path.startsWith(':') ? UNKNOWN : path));
  if (verb === 'clean' && isForced) {
    all(operands.length > 0 ? operands : ['.']);
    // Forced twice, it also removes the repositories below.
    if (args.join(' ').match(/--force|(?<=(^| )-[a-zA-Z]*)f/g)?.[1])
      for (const path of operands.length > 0 ? operands : ['*']) destroy(scope, 'tree', path);
  }
  if (verb === 'checkout' || (verb === 'rm' && isForced && !has('cached'))) all(operands);
  if (verb === 'restore' && (!has('S', 'staged') || has('W', 'worktree'))) all(operands);
  if (/^(checkout|switch)$/.test(verb) ? isForced : verb === 'reset' && has('hard')) all([':/']);
  if (verb === 'mv') moveAway(scope, ...operands.slice(0, isForced ? undefined : -1));
}

export function git(call: Call): string | undefined {
  const general = optionsOf(call.args, 'C c git-dir work-tree', true);
  const [verb = '', ...args] = general.operands;
  const scope = { ...call.scope };
  for (const folder of general.values('C', 'work-tree')) scope.cwd = locate(scope, folder);
  const options = optionsOf(args, 'm message b branch depth o origin');

  const [risk, applies] = (Object.hasOwn(RISKY, verb) && RISKY[verb]) || [];
  if (risk && applies?.(options)) flag(scope, risk);
  const isTrial = options.has('dry-run') || (/^(clean|prune|reflog|rm|mv)$/.test(verb) && options.has('n'));
  if (!isTrial) {
    if (Object.hasOwn(IRREVERSIBLE, verb) && IRREVERSIBLE[verb]?.(options, general.values('c')))
      flag(scope, 'irreversible');
    destroyFiles(scope, verb, args, options);
  }
  if (CHANGES_FILES.has(verb) && !/^(list|show)$/.test(args[0] ?? '')) touch(scope, 'write', '.');
  if (verb === 'rm' && options.has('r') && !options.has('cached')) touch(scope, 'erase', ...options.operands);
  if (verb === 'init') touch(scope, 'write', options.operands[0] ?? '.');
  if (verb === 'clone')
    touch(scope, 'write', options.operands[1] ?? posix.basename(options.operands[0] ?? '.'));
  if (verb === 'worktree' && options.operands[0] === 'add') touch(scope, 'write', options.operands[1] ?? '.');

  if (options.has('show-toplevel')) return scope.cwd;
  return verb === 'ls-files' || options.has('name-only', 'l') ? filesUnder([scope.cwd]) : undefined;
}
