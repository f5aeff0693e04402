// Errors in OpenAI's shape, which its clients know how to show.
import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { z } from 'zod';
import { phraseOf, Refusal } from '#shared/refusal.ts';

export const refuse = (status: ContentfulStatusCode, message: string): HTTPException =>
  new HTTPException(status, { message });

export function statusOf(error: unknown): ContentfulStatusCode {
  if (error instanceof HTTPException) return error.status;
  return error instanceof Refusal ? 400 : 500;
}

const TYPES: Partial<Record<number, string>> = { 401: 'authentication_error', 429: 'rate_limit_error' };

export function errorBody(error: unknown): object {
  const status = statusOf(error);
  const type = TYPES[status] ?? (status < 500 ? 'invalid_request_error' : 'server_error');
  return { error: { message: phraseOf(error).en, type, param: null, code: null } };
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
