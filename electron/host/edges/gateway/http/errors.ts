// Errors in OpenAI's shape, which its clients know how to show.
import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { z } from 'zod';
import { phraseOf, Refusal } from '#shared/refusal.ts';

export const refuse = (status: ContentfulStatusCode, message: string): HTTPException =>
  new HTTPException(status, { message });

/** 400, because Vercel's `ai` repeats a request at 408, 409, 429 and 5xx, and LangChain at all but a few of 4xx. */
export class FailedAfterTools extends HTTPException {
  constructor(cause: string) {
    super(400, {
      message: `The turn failed after the agent had used a tool, so sending it again could repeat that. ${cause}`,
    });
  }
}

export function statusOf(error: unknown): ContentfulStatusCode {
  if (error instanceof HTTPException) return error.status;
  return error instanceof Refusal ? 400 : 500;
}

const TYPES: Partial<Record<number, string>> = { 401: 'authentication_error', 429: 'rate_limit_error' };

export function errorBody(error: unknown): {
  error: { message: string; type: string; param: null; code: string | null };
} {
  const status = statusOf(error);
  const type = TYPES[status] ?? (status < 500 ? 'invalid_request_error' : 'server_error');
  const code = error instanceof FailedAfterTools ? 'failed_after_tool_use' : null;
  return { error: { message: phraseOf(error).en, type, param: null, code } };
}

export function checked<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const { success, data, error } = schema.safeParse(value);
  if (success) return data;
  const [issue] = error.issues;
  throw refuse(400, `The ${z.core.toDotPath(issue?.path ?? []) || 'body'} is not valid. ${issue?.message}.`);
}

export async function bodyOf<Schema extends z.ZodType>(
  c: Context,
  schema: Schema,
): Promise<z.output<Schema>> {
  const json = await c.req.json<unknown>().catch(() => Promise.reject(refuse(400, 'The body is not JSON.')));
  return checked(schema, json);
}
