import type { ToolResult } from '#shared/session.ts';
import { quote } from '#shared/text.ts';
import { terminal } from './terminal.ts';
import type { Args, ToolContext } from './tool.ts';

/** It is tried out, since it may be Python 2, or only point to Windows' Store. There, output is not UTF-8 by itself. */
const python = (program: string, when = 'true'): { works: string; run: string } => ({
  works: `${when} && ${program} -Sc 'print(end="")' 2>/dev/null`,
  run: `PYTHONIOENCODING=utf-8 ${program} -u`,
});
/** On Windows an active environment has only `python`, and `python3` is then the system's. */
const PYTHON = [
  python('python', '[ -n "$VIRTUAL_ENV$CONDA_PREFIX" ]'),
  python('python3'),
  python('python'),
  python('py -3'),
];
const NODE = { works: 'command -v node', run: 'node' };
/** On this machine there is always one Node: Troupe's own. */
const OWN_NODE = {
  works: `command -v ${quote(process.execPath)}`,
  run: `ELECTRON_RUN_AS_NODE=1 ${quote(process.execPath)}`,
};

export async function executeCode(args: Args<'execute_code'>, context: ToolContext): Promise<ToolResult> {
  const { code, language = 'python' } = args;
  const javascript = context.settings.backend === 'local' ? [NODE, OWN_NODE] : [NODE];
  const file = await context.backend.writeTemporary('code', Buffer.from(code));
  // Read from stdin, a program imports from the shell's directory and not from the temporary one.
  const attempts = { python: PYTHON, javascript }[language].map(
    ({ works, run }) => `${works} >/dev/null; then ${run} - <${quote(file)}`,
  );
  const missing = `echo 'This backend has no ${language} interpreter. Install one, or use the terminal.'; exit 127`;
  return terminal({ command: `if ${attempts.join('; elif ')}; else ${missing}; fi` }, context);
}
