// An answer in JSON, for a caller that asks for one. Not every model can be held to a schema, so it is told and checked.
import { z } from 'zod';
import { phraseOf } from '#shared/refusal.ts';
import type { UserContent } from '#shared/session.ts';
import { paragraphs } from '#shared/text.ts';
import { refuse } from './errors.ts';
import type { TurnResult } from './turn.ts';

/** How often the agent is told what is wrong with its answer. */
const CORRECTIONS = 2;

const plain = z.object({ type: z.enum(['text', 'json_object']) });
const described = z.object({ schema: z.record(z.string(), z.unknown()), description: z.string().nullish() });

/** `text.format` of Responses. */
export const textFormat = z.discriminatedUnion('type', [
  plain,
  described.extend({ type: z.literal('json_schema') }),
]);

/** `response_format` of Chat Completions, read into the same. */
export const responseFormat = z
  .discriminatedUnion('type', [plain, z.object({ type: z.literal('json_schema'), json_schema: described })])
  .transform((it) => (it.type === 'json_schema' ? { type: it.type, ...it.json_schema } : it));

export type AskedFormat = z.output<typeof textFormat>;

export interface Format {
  /** What the agent is told. */
  request: string;
  schema: z.ZodType;
}

const ONLY_JSON = 'A program reads your last message, so write nothing in it but';

/** Undefined for plain text. */
export function readFormat(asked: AskedFormat | null | undefined): Format | undefined {
  if (!asked || asked.type === 'text') return undefined;
  if (asked.type !== 'json_schema')
    return { request: `${ONLY_JSON} one JSON object.`, schema: z.looseObject({}) };
  const request = `${ONLY_JSON} JSON that fits this schema:\n${JSON.stringify(asked.schema)}`;
  try {
    return { request: paragraphs(request, asked.description), schema: z.fromJSONSchema(asked.schema) };
  } catch (error) {
    throw refuse(400, `The answer’s JSON schema cannot be used. ${phraseOf(error).en}`);
  }
}

/** Models put JSON in a code block even when told not to. */
const unfenced = (reply: string): string => (/^```\w*\n([^]*)^```/m.exec(reply)?.[1] ?? reply).trim();

function faultIn(json: string, { schema }: Format): string | undefined {
  try {
    const { error } = schema.safeParse(JSON.parse(json));
    return error && z.prettifyError(error);
  } catch {
    return 'It is not JSON.';
  }
}

/** `play` sends a message, and gives the result of all that it has sent. */
export async function playInFormat(
  format: Format,
  content: UserContent,
  play: (content: UserContent) => Promise<TurnResult>,
): Promise<TurnResult> {
  let result = await play({ ...content, text: paragraphs(content.text, format.request) });
  for (let corrections = 0; !result.isUnfinished; corrections += 1) {
    const reply = unfenced(result.reply);
    const fault = faultIn(reply, format);
    if (!fault) return { ...result, reply };
    if (corrections === CORRECTIONS)
      throw refuse(502, `The agent’s answer is not in the format asked for. ${fault}`);
    const text = paragraphs(
      'Your answer cannot be used. Repeat no work, and only write it again.',
      fault,
      format.request,
    );
    result = await play({ origin: 'runtime', text });
  }
  return result;
}
