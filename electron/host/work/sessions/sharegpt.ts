// A session as a ShareGPT trajectory, with tool use in the tags that Hermes models are trained on.
import type { Prefix } from '#shared/channel.ts';
import type { Message, Session, ToolCall } from '#shared/session.ts';

interface Turn {
  from: 'system' | 'human' | 'gpt' | 'tool';
  value: string;
}

const tagged = (tag: string, text: string): string => `<${tag}>\n${text}\n</${tag}>`;

/** Arguments that were cut off are kept as the text that came. */
function argumentsOf(call: ToolCall): unknown {
  try {
    return JSON.parse(call.arguments || '{}');
  } catch {
    return call.arguments;
  }
}

function systemTurn({ system, tools }: Prefix): Turn {
  const listed = tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
  return { from: 'system', value: `${system}\n\n${tagged('tools', JSON.stringify(listed))}` };
}

function turnsOf(message: Message): Turn[] {
  // The messages that a summary stood in for are all here.
  if (message.role === 'user') return message.compaction ? [] : [{ from: 'human', value: message.text }];
  const { reasoning, text, calls } = message;
  const said = [
    reasoning && tagged('think', reasoning),
    text,
    ...calls.map((call) =>
      tagged('tool_call', JSON.stringify({ name: call.name, arguments: argumentsOf(call) })),
    ),
  ];
  const results = calls.flatMap(({ id, name, result }) =>
    result ? tagged('tool_response', JSON.stringify({ tool_call_id: id, name, content: result.text })) : [],
  );
  const turn: Turn = { from: 'gpt', value: said.filter(Boolean).join('\n') };
  return results.length > 0 ? [turn, { from: 'tool', value: results.join('\n') }] : [turn];
}

/** One line of JSONL. */
export function toShareGpt(session: Session, messages: Message[], prefix: Prefix | null): string {
  const trajectory = {
    id: session.id,
    title: session.title,
    timestamp: new Date(session.createdAt).toISOString(),
    model: messages.findLast((message) => message.role === 'assistant')?.model ?? null,
    completed: session.state === 'idle' && !session.error,
    conversations: [...(prefix ? [systemTurn(prefix)] : []), ...messages.flatMap(turnsOf)],
  };
  return `${JSON.stringify(trajectory)}\n`;
}
