// Python and JavaScript, and what looks like them. They are searched, not parsed: for well-known calls, whose
// arguments are worked out from string literals and plain assignments.
import type { Call } from './call.ts';
import { destroy, flag, forked, moveAway, overwrite, type Scope, touch } from './scope.ts';
import { destroysData } from './sql.ts';
import { DOWNLOADED, FRESH, isKnown, startsUnknown, UNKNOWN } from './text.ts';

const LITERAL =
  /"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|`[^`]*`|(?:^|\s)(?:#|\/\/)\s.*/g;
/** In a skeleton, the literal with this number. */
const SLOT = '§';
const TERM =
  /(?:os\.|process\.)?(?:environ(?:\.get)?|getenv|env)[[(]§(\d+)|process\.env\.(\w+)|§(\d+)|\+|[A-Za-z_][\w.]*/g;
const LONGEST_CALL = 1000;

const STARTS_COMMAND =
  /^(system|popen|getoutput|Popen|check_call|check_output|(exec|execFile|spawn)Sync|execFile|spawn)$/;
const WRITING_MODE = /^([wax]|rb?\+)[bt+]*$/;
const FETCHES = /\b(urlopen|requests\.get|httpx\.get|fetch)\(/;

type Effect = 'erase' | 'remove' | 'move' | 'overwrite' | 'write';

/** The call, what it does to a file, and which argument names the file. */
const FILE_CALLS: [RegExp, Effect, number][] = [
  [/^(rmtree|rm_rf|rm_r|remove_tree|rimraf(Sync)?)$/, 'erase', 0],
  [/^(os\.remove|unlink(Sync)?|rm(dir)?(Sync)?)$/, 'remove', 0],
  [/^(rename(Sync)?|move|os\.replace)$/, 'move', 0],
  [/^(appendFile(Sync)?|mkdir(Sync)?|makedirs|chmod(Sync)?)$/, 'write', 0],
  [
    /^(writeFile(Sync)?|createWriteStream|(os|fs)\.truncate(Sync)?|to_(csv|json|excel|parquet)|savefig)$/,
    'overwrite',
    0,
  ],
  [/^(copy(2|file|tree)?|copyFile(Sync)?|cp(Sync)?|rename(Sync)?|move|os\.replace)$/, 'overwrite', 1],
];
const PATH_METHOD =
  /(\b\w+|\((?:[^()\n]|\([^()\n]*\))*\))\.(?:(write_text|write_bytes|touch|unlink|mkdir)\(|open\(§(\d+))/g;
const PATH_EFFECTS: Record<string, Effect> = { touch: 'write', mkdir: 'write', unlink: 'remove' };

interface Program {
  scope: Scope;
  /** The code without comments, and with a slot for each literal. */
  skeleton: string;
  literals: string[];
  names: Map<string, string>;
  /** Whether a common word such as `run` may mean a command. */
  startsCommands: boolean;
}

function read(scope: Scope, code: string): Program {
  const literals: string[] = [];
  const skeleton = code.replaceAll(LITERAL, (text) => {
    const quote = /^("""|'''|["'`])/.exec(text)?.[0];
    return quote ? SLOT + (literals.push(text.slice(quote.length, -quote.length)) - 1) : '';
  });
  const program = {
    scope,
    skeleton: skeleton.replaceAll(/\b[rbf]{1,2}§/g, SLOT),
    literals,
    names: new Map<string, string>(),
    startsCommands: /subprocess|child_process/.test(code),
  };
  for (const [, name = '', expression = ''] of program.skeleton.matchAll(
    /(?:^|;)[ \t]*(?:const |let |var )?(\w+) *=(?!=)([^;\n]+)/gm,
  )) {
    program.names.set(name, valueOf(program, expression, expression.trim().startsWith('[') ? ' ' : '/'));
  }
  return program;
}

/** An expression's text, taking it for a path: its parts are joined by `between`, or by nothing at a `+`. */
function valueOf({ scope, literals, names }: Program, expression: string, between = '/'): string {
  const parts = [...expression.matchAll(TERM)].flatMap(
    ({ 0: term, 1: quoted, 2: variable, 3: slot, index }) => {
      if (quoted ?? variable)
        return scope.variables.get(variable ?? literals[Number(quoted)] ?? '') ?? UNKNOWN;
      if (slot) {
        const text = literals[Number(slot)] ?? '';
        return text.replaceAll(/\$?\{(\w+)\}/g, (_, name: string) => names.get(name) ?? UNKNOWN);
      }
      if (/\.home(dir)?$/.test(term)) return scope.boundaries.home;
      if (/(getcwd|\.cwd|__dirname)$/.test(term)) return scope.cwd;
      if (/(mkdtemp(Sync)?|TemporaryDirectory)$/.test(term)) return `/${FRESH}`;
      if (/(gettempdir|tmpdir)$/.test(term)) return scope.boundaries.temp[0] ?? UNKNOWN;
      if (term === '+') return term;
      return expression[index + term.length] === '(' ? [] : (names.get(term) ?? UNKNOWN);
    },
  );
  const joined = parts.map((part, at) =>
    part === '+' ? '' : at === 0 || parts[at - 1] === '+' ? part : between + part,
  );
  return joined.join('').slice(0, LONGEST_CALL) || UNKNOWN;
}

/** The arguments of the call whose bracket opens just before `from`. */
function argumentsAt(skeleton: string, from: number): string[] {
  const found = [''];
  let depth = 0;
  for (const char of skeleton.slice(from, from + LONGEST_CALL)) {
    depth += Number('([{'.includes(char)) - Number(')]}'.includes(char));
    if (depth < 0) break;
    if (char === ',' && depth === 0) found.push('');
    else found[found.length - 1] += char;
  }
  return found.map((it) => it.trim());
}

function judgeCommand({ run }: Call, program: Program, [first = '', second = '']: string[]): void {
  const scope = forked(program.scope);
  const listed = (list: string): string[] =>
    list.startsWith('[')
      ? argumentsAt(list, 1)
          .filter(Boolean)
          .map((item) => valueOf(program, item))
      : [];
  const argv = first.startsWith('[') ? listed(first) : [valueOf(program, first), ...listed(second)];
  const [command = UNKNOWN] = argv;
  if (startsUnknown(command)) return;
  if (argv.length > 1) run(scope, argv, '');
  else scope.runScript(scope, command, '');
}

function affect(scope: Scope, effect: Effect, path: string): void {
  // A program that works out its own file names is nearly always at work in its folder, and on its own output.
  if (effect !== 'erase' && startsUnknown(path)) {
    if (effect === 'remove') destroy(scope, 'file', path);
  } else if (effect === 'overwrite') overwrite(scope, path);
  else if (effect === 'move') moveAway(scope, path);
  else touch(scope, effect, path);
}

/** Of opening a file in a mode that writes. */
const effectOfMode = (mode: string): Effect => (/^[ax]/.test(mode) ? 'write' : 'overwrite');

function judgeCall(call: Call, program: Program, callee: string, args: string[]): void {
  const { scope, skeleton } = program;
  const is = (form: RegExp): boolean => form.test(callee) || form.test(callee.replace(/.*\./, ''));
  const touchArgument = (effect: Effect, at: number): void => {
    // With no argument it is a method of a path, which is found by its receiver.
    if (args[at] || effect === 'erase') affect(scope, effect, valueOf(program, args[at] ?? ''));
  };
  const mode = valueOf(program, args[1]?.replace(/^mode\s*=/, '') ?? '');

  for (const [form, effect, at] of FILE_CALLS) {
    if (is(form))
      touchArgument(effect === 'remove' && /recursive/.test(args[1] ?? '') ? 'erase' : effect, at);
  }
  if (is(/^open(Sync)?$/) && WRITING_MODE.test(mode)) touchArgument(effectOfMode(mode), 0);
  if (is(/^chdir$/)) scope.runScript(scope, `cd '${valueOf(program, args[0] ?? '')}'`, '');
  if (/^(exec|eval)$/.test(callee) && FETCHES.test(skeleton)) flag(scope, 'download');
  if (is(/^(execute(script|many)?|exec|query|prepare|run|sql)$/)) {
    if (destroysData(valueOf(program, args[0] ?? '')) && !program.literals.includes(':memory:'))
      flag(scope, 'sql');
  }
  if (is(STARTS_COMMAND) || (program.startsCommands && is(/^(run|call|exec)$/)))
    judgeCommand(call, program, args);
}

export function judgeCode(call: Call, code: string): void {
  const scope = forked(call.scope);
  if (!isKnown(code.trim().charAt(0))) return flag(scope, code.includes(DOWNLOADED) ? 'download' : 'unclear');
  const program = read(scope, code);
  const { skeleton, names } = program;
  const mentioned = [...names.values()];

  for (const { 0: opening, 1: callee = '', index } of skeleton.matchAll(/\b([A-Za-z_][\w.]{0,80})\(/g)) {
    const args = argumentsAt(skeleton, index + opening.length);
    judgeCall(call, program, callee, args);
    mentioned.push(valueOf(program, args[0] ?? ''));
  }
  for (const [, receiver = '', method = '', slot] of skeleton.matchAll(PATH_METHOD)) {
    const mode = slot ? (program.literals[Number(slot)] ?? '') : 'w';
    // These are modules, whose calls name the file in an argument.
    if (!WRITING_MODE.test(mode) || /^(os|fs|promises)$/.test(receiver)) continue;
    affect(scope, PATH_EFFECTS[method] ?? effectOfMode(mode), valueOf(program, receiver));
  }
  touch(scope, 'read', ...new Set(mentioned.filter((text) => /^(~|\.\.)?\/[^\n]{1,300}$/.test(text))));
}
