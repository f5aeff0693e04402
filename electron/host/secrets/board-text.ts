import type { Profiles } from '../profiles/profiles.ts';
import { maskSecrets } from './mask.ts';

const BOARD_METHOD = /^(task|inbox|goal|schedule)\./;

/** Not checks or paths, which would stop working. */
const PROSE = ['title', 'body', 'text', 'summary', 'note', 'reason', 'answer', 'prompt'];

/** A request's parameters, with no secret in the words that it would put on the board. */
export function maskBoardText(profiles: Profiles, method: string, params: object): object {
  if (!BOARD_METHOD.test(method)) return params;
  const prose = Object.entries(params).filter(([name]) => PROSE.includes(name));
  return prose.length === 0 ? params : { ...params, ...maskSecrets(profiles, Object.fromEntries(prose)) };
}
