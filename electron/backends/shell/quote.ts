import { Refusal } from '#shared/refusal.ts';

/** Makes any text one word for a POSIX shell. */
export function quote(text: string): string {
  if (text.includes('\0')) {
    throw new Refusal(
      'A command or path cannot hold a NUL character. Remove it.',
      '命令或路径中不能包含 NUL 字符，请将其删除。',
    );
  }
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** `sh -c script` as one line that means the same to any login shell, be it fish or csh. */
export function forAnyShell(script: string): string {
  const escaped = Buffer.from(script)
    .toString('latin1')
    .replaceAll(
      /[^\w $(){}[\]|&;<>=:/.,*#]/g,
      (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`,
    );
  return `exec sh -c 'eval "$(printf "$1")"' sh '${escaped}'`;
}
