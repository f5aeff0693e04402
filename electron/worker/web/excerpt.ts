/** A stretch of a long text, which ends by saying how to get the next from `tool`. */
export function excerpt(text: string, offset: number, length: number, tool: string): string {
  if (offset > 0 && offset >= text.length) return `[There are only ${text.length} characters.]`;
  const end = offset + length;
  const part = text.slice(offset, end).toWellFormed();
  if (end >= text.length) return part;
  return `${part}\n[${text.length - end} more characters: call ${tool} with offset ${end}.]`;
}
