// @name in a message of the person's.
import type { UserContent } from './session.ts';

/** Not an e-mail address, a path or a package such as @coder/tools. Chinese has no space before it. */
const MENTION = /(?<![\w@/.\\-])@([a-z0-9][\w-]*)(?![\w@/-]|\.\w)/gi;
const CODE = /```[^]*?(?:```|$)|`[^`\n]*`/g;

/** Those of `agents` that the text mentions outside code, once each. */
export function mentionsIn(text: string, agents: string[]): string[] {
  const named = text.replaceAll(CODE, ' ').matchAll(MENTION);
  return [...new Set(named.map(([, name = '']) => name.toLowerCase()))].filter((name) =>
    agents.includes(name),
  );
}

/** What has been typed of a mention that `text` ends in. */
export const mentionBeingTyped = (text: string): string | undefined =>
  /(?<![\w@/.\\-])@([\p{L}\d_-]*)$/u.exec(text)?.[1];

/** Whether the chat's own agent is to answer this. */
export const isForAgent = ({ mentions, guest }: UserContent, agent: string): boolean =>
  !guest && (mentions?.includes(agent) ?? true);

/** A mentioned agent's answer, without the line that says whose it is. */
export const guestWords = ({ text }: UserContent): string => text.split('\n\n').slice(1).join('\n\n');
