// Sorts the `content` of a streamed reply into answer, reasoning and tool calls, which some servers send all in one.
import type { RequestedCall } from '#shared/session.ts';
import { CALL_MARKS, writtenCalls } from './written-calls.ts';

const THINKING = /^<(think|thinking|thought)>/;
/** A template that opens the tag in the prompt leaves only its end in the reply. */
const LONE_CLOSE = /^<\/think>\n+/m;

/** A beginning that may yet turn into one of the others. */
const UNDECIDED = /^(<[a-z]{0,8}|`{1,3}[a-z]{0,4}\s*|(```(json)?\s*)?\[?\s*(\{\s*("\w*)?)?)$/;
const JSON_CALL = /^(```(json)?\s*)?\[?\s*\{\s*"(name|type|function|arguments|parameters)"/;

export interface Said {
  text: string;
  reasoning: string;
}

export interface ContentReader {
  addText(delta: string): void;
  addReasoning(delta: string): void;
  /** Text is taken for calls only when it names tools in `offered`. */
  end(offered: string[]): Said & { calls: RequestedCall[] };
}

/** Where the first mark is, or else where the text ends in what may be the beginning of one. */
function markIn(text: string, marks: string[]): { at: number; isWhole: boolean } {
  const found = marks.map((mark) => text.indexOf(mark)).filter((at) => at >= 0);
  if (found.length > 0) return { at: Math.min(...found), isWhole: true };
  const at = Math.max(text.lastIndexOf('<'), text.lastIndexOf('['));
  const mayBegin = at >= 0 && marks.some((mark) => mark.startsWith(text.slice(at)));
  return { at: mayBegin ? at : text.length, isWhole: false };
}

/** `show` gets each piece as soon as it is known what the piece is. */
export function createContentReader(show: (kind: keyof Said, delta: string) => void): ContentReader {
  const said: Said = { text: '', reasoning: '' };
  let state: 'start' | 'reasoning' | 'text' | 'calls' = 'start';
  let held = '';
  let closingTag = '';

  function say(kind: keyof Said, delta: string): void {
    said[kind] += delta;
    if (delta) show(kind, delta);
  }

  /** Says what is held, up to the first of these marks. Returns whether there was one. */
  function sayUpTo(kind: keyof Said, marks: string[]): boolean {
    const { at, isWhole } = markIn(held, marks);
    say(kind, held.slice(0, at));
    held = held.slice(at);
    return isWhole;
  }

  function begin(): void {
    const start = held.trimStart();
    if (closingTag) held = start;
    const [opening, tag] = THINKING.exec(start) ?? [];
    if (opening) [state, held, closingTag] = ['reasoning', start.slice(opening.length), `</${tag}>`];
    else if (!UNDECIDED.test(start)) state = JSON_CALL.test(start) ? 'calls' : 'text';
  }

  function addText(delta: string): void {
    held += delta;
    if (state === 'start') begin();
    if (state === 'text' && sayUpTo('text', CALL_MARKS)) state = 'calls';
    if (state !== 'reasoning' || !sayUpTo('reasoning', [closingTag])) return;
    [state, held] = ['start', held.slice(closingTag.length)];
    addText('');
  }

  return {
    addText,
    addReasoning: (delta) => say('reasoning', delta),
    end(offered) {
      const isInFence = said.text.split('```').length % 2 === 0;
      const calls = state === 'calls' && !isInFence ? writtenCalls(held, offered) : [];
      if (calls.length === 0) say(state === 'reasoning' ? 'reasoning' : 'text', held);
      const close = !said.reasoning && !said.text.includes('<think>') && LONE_CLOSE.exec(said.text);
      if (!close) return { ...said, calls };
      const { text } = said;
      return {
        reasoning: text.slice(0, close.index),
        text: text.slice(close.index + close[0].length),
        calls,
      };
    },
  };
}
