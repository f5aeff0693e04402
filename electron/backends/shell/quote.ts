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
