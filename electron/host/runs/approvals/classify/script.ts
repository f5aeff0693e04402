// Walks a parsed command line as the shell would run it, taking every branch.
import type { Assignment, Command, Redirection, SyntaxNode } from 'unbash';
import { forEachChild, parse } from 'unbash';
import { runProgram } from './programs.ts';
import { beginStep, flag, forked, locate, overwrite, type Scope, spend, touch } from './scope.ts';
import { DOWNLOADED, UNKNOWN } from './text.ts';
import { BREAK, expandText, expandWord, type Substitute } from './words.ts';

type Functions = Map<string, SyntaxNode>;

interface Walk {
  scope: Scope;
  functions: Functions;
  /** What arrives on stdin. */
  input: string;
}

const apart = (walk: Walk): Walk => ({ ...walk, scope: forked(walk.scope) });

const substituteIn =
  (walk: Walk): Substitute =>
  (node) =>
    visitChildren(apart(walk), node);

function valueOf(walk: Walk, { value }: Assignment): string {
  const words = value.type === 'Word' ? [value] : value.elements;
  return words.map((word) => expandText(walk.scope, word, substituteIn(walk))).join(BREAK);
}

/** Judges the redirections around `work`, and gives what is left on stdout. */
function redirected(walk: Walk, redirects: readonly Redirection[], work: (input: string) => string): string {
  const { scope } = walk;
  const substitute = substituteIn(walk);
  const outputs: string[] = [];
  let { input } = walk;
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') {
      input = expandText(scope, { ...redirect.body, type: 'Word', value: redirect.body.text }, substitute);
      continue;
    }
    const target = redirect.target ? expandText(scope, redirect.target, substitute) : '';
    if (redirect.type === 'HereString') input = target;
    if (redirect.type === 'HereString' || (redirect.operator.endsWith('&') && /^\d*-?$/.test(target)))
      continue;
    beginStep(scope, [redirect.operator, target]);
    if (/^(<|&?>>)$/.test(redirect.operator))
      touch(scope, redirect.operator === '<' ? 'read' : 'write', target);
    else overwrite(scope, target);
    const isStdout = redirect.descriptor?.type !== 'FileDescriptor' || redirect.descriptor.value === 1;
    if (redirect.operator === '<') input = scope.files.get(locate(scope, target)) ?? UNKNOWN;
    else if (isStdout) outputs.push(locate(scope, target));
  }
  const printed = work(input);
  for (const path of outputs) scope.files.set(path, (scope.files.get(path) ?? '') + printed);
  return outputs.length > 0 ? '' : printed;
}

function visitCommand(walk: Walk, command: Command): string {
  const { scope, functions } = walk;
  const argv = [...(command.name ? [command.name] : []), ...command.args].flatMap((word) =>
    word.type === 'Word'
      ? expandWord(scope, word, substituteIn(walk))
      : `${word.name}=${valueOf(walk, word)}`,
  );
  const [name, ...args] = argv;
  const assigns = command.prefix.filter((it) => it.type === 'Assignment');
  const own = name !== undefined && assigns.length > 0 ? forked(scope) : scope;
  for (const it of assigns) {
    scope.judgement.setsVariables = true;
    const before = it.append ? (own.variables.get(it.name) ?? '') : '';
    own.variables.set(
      it.name,
      before + (it.append && it.value.type !== 'Word' ? BREAK : '') + valueOf(walk, it),
    );
  }

  return redirected(walk, command.redirects, (input) => {
    if (name === undefined) return '';
    beginStep(own, argv);
    const body = functions.get(name);
    if (!body) return runProgram(own, argv, input);
    args.forEach((arg, at) => own.variables.set(`${at + 1}`, arg));
    own.variables.set('@', args.join(BREAK));
    return visit({ scope: own, functions, input }, body);
  });
}

function visitChildren(walk: Walk, node: SyntaxNode): string {
  let printed = '';
  forEachChild(node, (child) => (printed += visit(walk, child)));
  return printed;
}

/** Nothing then checks whether the `cd` worked. */
function endsWithCd(node: SyntaxNode): boolean {
  const last = node.type === 'AndOr' ? node.commands.at(-1) : node;
  return last?.type === 'Command' && last.name?.value === 'cd';
}

function visit(walk: Walk, node: SyntaxNode): string {
  const { scope } = walk;
  spend(scope, 10);
  switch (node.type) {
    case 'Command':
      return visitCommand(walk, node);
    case 'Pipeline':
      return node.commands.reduce((input, command) => visit({ ...apart(walk), input }, command), walk.input);
    case 'Redirected':
      return redirected(walk, node.redirects, (input) => visit({ ...walk, input }, node.command));
    case 'Statement':
      if (endsWithCd(node.command)) scope.cwdOtherwise ??= scope.cwd;
      return visit(node.background ? apart(walk) : walk, node.command);
    case 'Subshell':
    case 'CommandExpansion':
      return visitChildren(apart(walk), node);
    case 'Function':
      walk.functions.set(node.name.value, node.body);
      return '';
    case 'For': {
      scope.judgement.setsVariables = true;
      const values = node.wordlist?.flatMap((word) => expandWord(scope, word, substituteIn(walk))) ?? [
        UNKNOWN,
      ];
      const rounds = [...new Set(values)].map((value) => {
        scope.variables.set(node.name.value, value);
        return visit(walk, node.body);
      });
      return rounds.join('');
    }
    case 'Script':
      // The shell runs the lines before a mistake, and may read the mistake differently.
      if (node.errors?.length) flag(scope, 'unclear');
      return visitChildren(walk, node);
    default:
      return visitChildren(walk, node);
  }
}

export function runScript(scope: Scope, source: string, input: string): string {
  if (source.trim() !== DOWNLOADED) return visit({ scope, functions: new Map(), input }, parse(source));
  flag(scope, 'download');
  return UNKNOWN;
}
