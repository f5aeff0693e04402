// Finds the risks in a command, a program or a file access. Nothing is run.
import type { Access, Boundaries } from './places.ts';
import { runProgram } from './programs.ts';
import { beginStep, flag, type Judgement, overwrite, type Scope, touch } from './scope.ts';
import { runScript } from './script.ts';

export { weighLosses } from './losses.ts';

export interface Setting {
  boundaries: Boundaries;
  cwd: string;
  variables: Record<string, string>;
}

/** What the classifier can read: an action, with its paths made absolute and its input given to its command. */
export type Subject =
  | { kind: 'command'; command: string; input?: string }
  | { kind: 'code'; code: string }
  | { kind: 'file'; tool: string; access: Access; path: string };

export function classify({ boundaries, cwd, variables }: Setting, subject: Subject): Judgement {
  const scope: Scope = {
    boundaries,
    cwd,
    variables: new Map(Object.entries({ HOME: boundaries.home, SHELL: '/bin/sh', ...variables })),
    step: '',
    files: new Map(),
    searched: new Set(),
    judgement: { findings: [], targets: [], steps: [] },
    effort: { left: 500_000 },
    runScript,
  };
  try {
    if (subject.kind === 'command') runScript(scope, subject.command, subject.input ?? '');
    else if (subject.kind === 'code') {
      beginStep(scope, ['execute_code']);
      runProgram(scope, ['python'], subject.code);
    } else {
      beginStep(scope, [subject.tool, subject.path]);
      if (subject.access === 'write') overwrite(scope, subject.path);
      else touch(scope, subject.access, subject.path);
    }
  } catch (error) {
    // Too many steps, or recursion without end.
    if (!(error instanceof RangeError)) throw error;
    flag({ ...scope, step: '' }, 'unclear');
  }
  return scope.judgement;
}
