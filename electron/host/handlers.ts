import type { z } from 'zod';
import type { Method } from '#shared/api/method.ts';
import type { Host } from './host.ts';

/** The implementations of some API methods. `request` is the same for every retry of one call. */
export type Handlers<Methods extends Record<string, Method>> = {
  [Name in keyof Methods]: (
    host: Host,
    params: z.output<Methods[Name]['params']>,
    request: string,
  ) => Required<Methods[Name]>['result'] | Promise<Required<Methods[Name]>['result']>;
};
