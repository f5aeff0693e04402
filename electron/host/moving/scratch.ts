import { inTurn } from '../in-turn.ts';
import { stagingDir } from '../profiles/layout.ts';
import { withStaging } from '../profiles/staging.ts';

/** Moves take turns, so each sees all that the last one added. */
export const withScratch = <T>(home: string, work: (scratch: string) => Promise<T>): Promise<T> =>
  inTurn(stagingDir(home), () => withStaging(home, work));
