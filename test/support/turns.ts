// The words in which a test writes its model's script. Both test runners load it.
import type { Script, ScriptedRequest, Turn } from '#host/edges/tour/scripted-model.ts';

/** A turn that makes one tool call. */
export const calls = (name: string, args: unknown = {}) => ({ calls: [{ name, args }] });
export const shell = (command: string) => calls('terminal', { command });
export const done = (summary = 'Done.') => calls('kanban_complete', { summary });

/** Plays these turns in every conversation, and then the last one again and again. */
export const inTurn =
  (...turns: (Turn | Script)[]): Script =>
  (request) => {
    const turn = turns[Math.min(request.step, turns.length - 1)]!;
    return typeof turn === 'function' ? turn(request) : turn;
  };

export const agentOf = ({ key }: ScriptedRequest) => key?.replace('key-of-', '');
/** The last thing that was said. Chat Completions joins user turns that follow each other, with a rule between them. */
export const lastText = ({ messages }: ScriptedRequest) => messages.at(-1)!.text.split('\n\n---\n\n').at(-1)!;
