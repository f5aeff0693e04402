// The app's tie to one home: the person's own, or the tour's.
import { join } from 'node:path';
import { connect } from '#host/connect.ts';
import { resolveHome } from '#host/home.ts';
import type { Tour } from '#host/tour/tour.ts';
import type { HostClient } from '#shared/api/index.ts';
import { answerOf, type Phrase, Refusal } from '#shared/refusal.ts';
import { MAIN_FOLDER } from './paths.ts';

export interface Connection extends HostClient {
  home: string;
  tour: boolean;
  /** Why the host could not start. Every call is then refused with it. */
  failure: Phrase | null;
  close(): Promise<void>;
}

export const loadTour = async (): Promise<Tour> => (await import('#host/tour/tour.ts')).startTour();

export async function openConnection(tour: Tour | null): Promise<Connection> {
  const place = { home: tour?.home ?? resolveHome(), tour: tour !== null };
  const answer = await answerOf(() =>
    connect({ home: place.home, role: 'app', workerEntry: join(MAIN_FOLDER, 'worker.js') }),
  );
  const client = answer.ok ? answer.value : null;
  const close = async (): Promise<void> => {
    await client?.close({ now: true });
    await tour?.close();
  };
  if (!answer.ok) {
    const call = (): Promise<never> => Promise.reject(new Refusal(answer.error.en, answer.error.zh));
    return { ...place, failure: answer.error, call, on: () => () => {}, close };
  }
  await tour?.begin(answer.value);
  return { ...place, failure: null, call: answer.value.call, on: answer.value.on, close };
}
