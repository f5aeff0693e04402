// One program's call, with its arguments sorted.
import { locate, overwrite, type Scope, touch } from './scope.ts';
import { isKnown, UNKNOWN } from './text.ts';

export interface Call {
  scope: Scope;
  name: string;
  args: string[];
  /** What arrives on stdin. */
  input: string;
  /** Judges a command that this one starts, and gives what it prints. */
  run: (scope: Scope, argv: string[], input: string) => string;
}

/** Notes a call's risks. It may give what the call prints. */
export type Rule = (call: Call) => string | void;

/** Keyed by the names of programs, with spaces between. */
export type Rules = Record<string, Rule>;

export interface Options {
  operands: string[];
  has(this: void, ...names: string[]): boolean;
  values(this: void, ...names: string[]): string[];
}

/** getopt and git take the start of a long option for all of it. */
const standsFor = (typed: string, name: string): boolean =>
  typed === name || (typed.length > 2 && name.startsWith(typed));

/**
 * Reads arguments as getopt does. `valued` names the options that take a value; `util.parseArgs` would need every
 * other one declared too. With `stopsEarly` the first operand ends the options, as it does for `sudo`.
 */
export function optionsOf(args: string[], valued = '', stopsEarly = false): Options {
  const takesValue = new Set(valued.split(' '));
  const found: [name: string, value: string][] = [];
  const operands: string[] = [];
  const rest = args.values();
  for (const arg of rest) {
    if (arg === '--') operands.push(...rest);
    else if (!/^-./s.test(arg)) operands.push(arg, ...(stopsEarly ? rest : []));
    else if (arg.startsWith('--')) {
      const [name = '', ...value] = arg.slice(2).split('=');
      found.push([
        name,
        value.length === 0 && takesValue.has(name) ? (rest.next().value ?? '') : value.join('='),
      ]);
    } else {
      for (let at = 1; at < arg.length; at += 1) {
        const name = arg.charAt(at);
        const isValued = takesValue.has(name);
        found.push([name, isValued ? arg.slice(at + 1) || (rest.next().value ?? '') : '']);
        if (isValued) break;
      }
    }
  }
  const values = (...names: string[]): string[] =>
    found.filter(([typed]) => names.some((name) => standsFor(typed, name))).map(([, value]) => value);
  return { operands, values, has: (...names) => values(...names).length > 0 };
}

/** A file's text, if the command line itself wrote it. */
export const writtenTo = (scope: Scope, path: string): string | undefined =>
  scope.files.get(locate(scope, path));

/** Edits files in place. Those that a search picks are text that matched, and are not taken for the large ones. */
export function editInPlace(scope: Scope, paths: string[]): void {
  overwrite(scope, ...paths.filter(isKnown));
  touch(scope, 'write', ...paths.filter((path) => !isKnown(path)));
}

/** How a list of the files under some folders looks. */
export const filesUnder = (folders: string[], name = UNKNOWN): string =>
  (folders.length > 0 ? folders : ['.']).map((folder) => `${folder}/${name}\n`).join('');
