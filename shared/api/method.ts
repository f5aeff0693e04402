import { z } from 'zod';

/**
 * - `read` changes nothing.
 * - `write` takes effect once for each request id, even when the request is retried on another host.
 * - `act` is safe to repeat or too fleeting to record, such as stopping a run.
 */
export type Effect = 'read' | 'write' | 'act';

/** An API method's one declaration. Validation, the client's types and the handler's types come from it. */
export interface Method<
  Params extends z.ZodType = z.ZodType,
  Result = unknown,
  Kind extends Effect = Effect,
> {
  effect: Kind;
  params: Params;
  /** Never set: it carries the result's type. */
  result?: Result;
}

interface Declaring<Shape extends z.ZodRawShape, Kind extends Effect> {
  returns<Result>(): Method<z.ZodObject<Shape, z.core.$strict>, Result, Kind>;
}

const declaring =
  <Kind extends Effect>(effect: Kind) =>
  <Shape extends z.ZodRawShape>(shape: Shape): Declaring<Shape, Kind> => ({
    returns: () => ({ effect, params: z.strictObject(shape) }),
  });

export const read = declaring('read');
export const write = declaring('write');
export const act = declaring('act');
