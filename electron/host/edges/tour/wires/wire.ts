import type { ScriptedMessage, Tokens } from '../script.ts';

/** A message with the ids that tie calls to results. */
export interface WireMessage extends Omit<ScriptedMessage, 'calls'> {
  calls?: { id: string; name: string; arguments: string }[];
  answers?: string;
}

export interface Conversation {
  model: string;
  system: string;
  messages: WireMessage[];
  tools: string[];
}

/** A reply, cut into the pieces that are streamed. */
export interface Pieces {
  model: string;
  reasoning: string[];
  text: string[];
  calls: { id: string; name: string; arguments: string[] }[];
  usage: Tokens;
}

/** Marks the place in a stream where a scripted fault strikes. */
export const FAULT_POINT = Symbol('fault point');

/** Stands for the signed or encrypted form of scripted reasoning. */
export const SIGNATURE = 'scripted-signature';

export interface ServedWire<Body = never> {
  read(body: Body): Conversation;
  write(reply: Pieces): Iterable<object | string | typeof FAULT_POINT>;
}

export type Content = string | { type?: string; text?: string }[] | null | undefined;

export const textOf = (content: Content): string =>
  typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('');
