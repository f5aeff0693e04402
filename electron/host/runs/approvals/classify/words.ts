// The shell's expansion of words, as far as it can be known without running anything.
import type { ParameterExpansionPart, SyntaxNode, Word, WordPart } from 'unbash';
import { type Scope, spend } from './scope.ts';
import { derivedFrom, isKnown, UNKNOWN } from './text.ts';

/** Judges the commands inside a node, and gives what they print. */
export type Substitute = (node: SyntaxNode) => string;

/** Where an unquoted expansion falls into several words. */
export const BREAK = '\uE00F';

const valueOf = ({ variables, cwd }: Scope, name: string): string | undefined =>
  name === 'PWD' ? cwd : variables.get(name);

function parameter(scope: Scope, part: ParameterExpansionPart, substitute: Substitute): string {
  const value = valueOf(scope, part.parameter);
  const { operation } = part;
  if (operation?.type === 'Default' && /[-=]/.test(operation.operator)) {
    const fallback = expandText(scope, operation.operand, substitute);
    return value || fallback;
  }
  substitute(part);
  if (value === undefined || part.prefix) return UNKNOWN;
  if (!operation || operation.operator.endsWith('?')) return value;
  // Most often a file's name with another ending, which stays in its folder.
  if (operation.operator.startsWith('%') || operation.type === 'Replace') return value + UNKNOWN;
  return isKnown(value.charAt(0)) && operation.operator === '##' ? `./${UNKNOWN}` : derivedFrom(value);
}

function expandPart(scope: Scope, part: WordPart, substitute: Substitute): string {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
    case 'Glob':
      return part.value;
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.map((child) => expandPart(scope, child, substitute)).join('');
    case 'SimpleExpansion':
      return part.text === '$$' ? '0' : (valueOf(scope, part.text.slice(1)) ?? UNKNOWN);
    case 'ParameterExpansion':
      return parameter(scope, part, substitute);
    case 'CommandExpansion':
      return substitute(part).trimEnd();
    case 'ProcessSubstitution': {
      const path = `/dev/fd/${scope.files.size + 10}`;
      scope.files.set(path, substitute(part));
      return path;
    }
    case 'ArithmeticExpansion':
      substitute(part);
      return '0';
    default:
      substitute(part);
      return part.text;
  }
}

/** One of a range is as good as all of it. */
const alternativesOf = (braces: string): string[] =>
  braces.includes(',')
    ? braces
        .slice(1, -1)
        .replaceAll(/[{}"']/g, '')
        .split(',')
    : ['0'];

const withHome = ({ boundaries }: Scope, word: Word, text: string): string =>
  word.text.startsWith('~')
    ? text.replace(/^~([^/]*)/, (_, user: string) => (user ? `/home/${user}` : boundaries.home))
    : text;

/** Where the shell makes one word whatever it holds: a variable's value, or a here-document. */
export function expandText(scope: Scope, word: Word, substitute: Substitute): string {
  const text = word.parts?.map((part) => expandPart(scope, part, substitute)).join('') ?? word.value;
  spend(scope, text.length / 50);
  return withHome(scope, word, text);
}

export function expandWord(scope: Scope, word: Word, substitute: Substitute): string[] {
  if (!word.parts) return [withHome(scope, word, word.value)];
  let texts = [''];
  for (const part of word.parts) {
    const text = expandPart(scope, part, substitute);
    const splits = /^(Simple|Parameter|Command)Expansion$/.test(part.type);
    const endings =
      part.type === 'BraceExpansion'
        ? alternativesOf(text)
        : [splits ? text.replaceAll(/\s+/g, BREAK) : text];
    spend(scope, texts.length * endings.length * (1 + text.length / 50));
    texts = texts.flatMap((start) => endings.map((ending) => start + ending));
  }
  const words = texts.flatMap((text) => withHome(scope, word, text).split(BREAK));
  return /["']/.test(word.text) ? words : words.filter(Boolean);
}
