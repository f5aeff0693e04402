// From Hermes' message rows to turns, in which each tool call holds its own result.
import type { Image, RequestedCall, ToolResult } from '#shared/session.ts';
import { jsonOf, listOf, recordOf, type Row, textOf, timeOf } from './snapshot.ts';

interface Content {
  text: string;
  images?: Image[];
}

export interface Turn extends Content {
  role: 'user' | 'assistant';
  at: number;
  reasoning: string;
  calls: { request: RequestedCall; result: ToolResult | null; at: number }[];
}

/** Marks content that is a JSON list of parts. */
const PARTS = '\0json:';

function contentOf(stored: unknown): Content {
  const text = textOf(stored);
  const parts = text.startsWith(PARTS) ? listOf(jsonOf(text.slice(PARTS.length))).map(recordOf) : [];
  if (parts.length === 0) return { text: text.replace(PARTS, '') };
  const texts: string[] = [];
  const images: Image[] = [];
  for (const part of parts) {
    const url = textOf(recordOf(part.image_url).url ?? part.image_url);
    const [head, mediaType] = /^data:(image\/[\w.+-]+);base64,/.exec(url) ?? [];
    if (head && mediaType) images.push({ mediaType, data: url.slice(head.length) });
    else texts.push(textOf(part.text) || url);
  }
  return { text: texts.join('\n'), ...(images.length > 0 ? { images } : {}) };
}

function requestOf(stored: unknown, fallbackId: string): RequestedCall {
  const call = recordOf(stored);
  const { name, arguments: given = {} } = recordOf(call.function ?? call);
  return {
    id: textOf(call.id) || fallbackId,
    name: textOf(name) || 'unknown',
    arguments: typeof given === 'string' ? given : JSON.stringify(given),
  };
}

function answer(turn: Turn | undefined, row: Row, at: number): void {
  const open = turn?.calls.filter(({ result }) => !result) ?? [];
  const call = open.find(({ request }) => request.id === row.tool_call_id) ?? open[0];
  if (!call) return;
  const content = contentOf(row.content);
  const failed = Boolean(recordOf(jsonOf(content.text)).error);
  Object.assign(call, { at, result: failed ? { ...content, isError: true } : content });
}

/** What was taken back in Hermes is not history, but what was summarised away still is. */
const isVisible = (row: Row): boolean => row.active !== 0 || row.compacted === 1;

export function* turnsOf(rows: Row[], startedAt: number): Generator<Turn> {
  let turn: Turn | undefined;
  for (const row of rows.filter(isVisible)) {
    const at = timeOf(row.timestamp) ?? startedAt;
    if (row.role === 'tool') answer(turn, row, at);
    if (row.role !== 'user' && row.role !== 'assistant') continue;
    if (turn) yield turn;
    const calls = listOf(jsonOf(row.tool_calls)).map((call, position) => ({
      request: requestOf(call, `call_${textOf(row.id)}_${position}`),
      result: null,
      at,
    }));
    const reasoning = textOf(row.reasoning) || textOf(row.reasoning_content);
    turn = { ...contentOf(row.content), role: row.role, at, reasoning, calls };
  }
  if (turn) yield turn;
}
