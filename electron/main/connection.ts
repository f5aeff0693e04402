// The app's tie to one home: the person's own, or the tour's.
import { join } from 'node:path';
import { app, session } from 'electron';
import { connect, type HomeClient } from '#host/app/link/connect.ts';
import { StorageFault } from '#host/base/storage/faults.ts';
import { resolveHome } from '#host/base/utils/home.ts';
import { type AskSystem, lookAtSystem } from '#host/edges/network/system.ts';
import type { Tour } from '#host/edges/tour/tour.ts';
import type { HostClient } from '#shared/api/index.ts';
import type { Language, StartFailure } from '#shared/desktop.ts';
import { phraseOf, refusalOf } from '#shared/refusal.ts';
import { MAIN_FOLDER } from './paths.ts';

export interface Connection extends HostClient {
  home: string;
  tour: boolean;
  /** Why the host could not start. Every call is then refused with it. */
  failure: StartFailure | null;
  close(): Promise<void>;
}

export async function openConnection(tour: Tour | null, language: Language): Promise<Connection> {
  const place = { home: tour?.home ?? resolveHome(), tour: tour !== null };
  // The default session writes its files as the app exits, which would bring the tour's folder back.
  const askSystem: AskSystem = (url) =>
    (tour ? session.fromPartition('tour') : session.defaultSession).resolveProxy(url);
  let client: HomeClient | undefined;
  // The host may be another process, now or later.
  const noteProxy = (): void => void lookAtSystem(place.home, askSystem).catch(console.error);
  const close = async (): Promise<void> => {
    app.off('browser-window-focus', noteProxy);
    await client?.close({ now: true });
    await tour?.close();
  };
  try {
    client = await connect({
      home: place.home,
      role: 'app',
      workerEntry: join(MAIN_FOLDER, 'worker.js'),
      askSystem,
    });
  } catch (error) {
    const failure = { ...phraseOf(error), damaged: error instanceof StorageFault && error.damaged };
    const call = (): Promise<never> => Promise.reject(refusalOf(failure));
    return { ...place, failure, call, on: () => () => {}, close };
  }
  noteProxy();
  app.on('browser-window-focus', noteProxy);
  await tour?.begin(client, language);
  return { ...place, failure: null, call: client.call, on: client.on, close };
}
