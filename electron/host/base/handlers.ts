import type { z } from 'zod';
import type { WriteResult } from '#host/base/storage/idempotency.ts';
import type { Method } from '#shared/api/method.ts';

/** Nothing stands for null. */
type Given<Result> = [Result] extends [null] ? void | null : Result;

type Returned<Of extends Method, Result = Given<Required<Of>['result']>> = Of['effect'] extends 'write'
  ? WriteResult<Result>
  : Result | Promise<Result>;

/** The implementations of some API methods. `request` is the same for every retry of one call. */
export type Handlers<Methods extends Record<string, Method>, Context> = {
  [Name in keyof Methods]: (
    host: Context,
    params: z.output<Methods[Name]['params']>,
    request: string,
  ) => Returned<Methods[Name]>;
};
