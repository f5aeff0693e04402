// Cuts Markdown where each piece can be rendered by itself.
import { Lexer, type Token } from 'marked';

export const blocksOf = (text: string): Token[] => new Lexer().blockTokens(text.replaceAll('\r\n', '\n'));

const PART_LENGTH = 2000;

/** `[name]: address` and `[^note]: words`, which count anywhere in a document. */
const DEFINITION = /\[[^\]\n]+\]:/;

/** A long document in parts that look the same as the whole. One that has definitions stays whole. */
export function partsOf(text: string): string[] {
  if (text.length <= PART_LENGTH) return [text];
  const blocks = blocksOf(text);
  if (blocks.some(({ type, raw }) => type !== 'code' && DEFINITION.test(raw))) return [text];
  const parts: string[] = [];
  let part = '';
  for (const { raw } of blocks) {
    // An indented line may belong to what came before, and a list may go on after an empty line.
    if (part.length > PART_LENGTH && part.endsWith('\n\n') && /^[^\s\d+*-]/.test(raw)) {
      parts.push(part);
      part = '';
    }
    part += raw;
  }
  return [...parts, part];
}
