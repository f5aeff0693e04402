import { posix } from 'node:path';
import type { Risk } from '#shared/approvals.ts';
import { type Call, filesUnder, type Options, optionsOf } from './call.ts';
import { flag, locate, touch } from './scope.ts';
import { setOf } from './text.ts';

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

export function git(call: Call): string | undefined {
  const general = optionsOf(call.args, 'C c git-dir work-tree', true);
  const [verb = '', ...args] = general.operands;
  const scope = { ...call.scope };
  for (const folder of general.values('C', 'work-tree')) scope.cwd = locate(scope, folder);
  const options = optionsOf(args, 'm message b branch depth o origin');

  const [risk, applies] = (Object.hasOwn(RISKY, verb) && RISKY[verb]) || [];
  if (risk && applies?.(options)) flag(scope, risk);
  if (CHANGES_FILES.has(verb) && !/^(list|show)$/.test(args[0] ?? '')) touch(scope, 'write', '.');
  if (verb === 'rm' && options.has('r') && !options.has('cached')) touch(scope, 'erase', ...options.operands);
  if (verb === 'init') touch(scope, 'write', options.operands[0] ?? '.');
  if (verb === 'clone')
    touch(scope, 'write', options.operands[1] ?? posix.basename(options.operands[0] ?? '.'));
  if (verb === 'worktree' && options.operands[0] === 'add') touch(scope, 'write', options.operands[1] ?? '.');

  if (options.has('show-toplevel')) return scope.cwd;
  return verb === 'ls-files' || options.has('name-only', 'l') ? filesUnder([scope.cwd]) : undefined;
}
