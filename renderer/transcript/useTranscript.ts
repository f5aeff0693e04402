import type { HostEvent } from '#shared/api/events.ts';
import type { Transcript } from '#shared/session.ts';
import { follow, host, type Loaded, type Query, useFollowed } from '../host.ts';
import { applyEvent, concerns } from './apply.ts';

/** However fast a model streams, the page renders at most this often. */
const RENDER_MS = 50;

export function followTranscript(
  profile: string,
  session: string,
  report: (loaded: Loaded<Transcript>) => void,
): () => void {
  let latest: Loaded<Transcript> = { data: undefined, error: null };
  /** While a load is under way: the events that its answer may not include. */
  let missed: HostEvent[] | null = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  const render = (): void => {
    timer = undefined;
    report(latest);
  };

  const isGone = (event: HostEvent): boolean =>
    event.type === 'session.deleted' && concerns(event, profile, session);
  const stopLoading = follow('session.show', { profile, session }, isGone, ({ data, error }) => {
    latest = { data: data && (missed ?? []).reduce(applyEvent, data), error };
    missed = null;
    report(latest);
  });
  const stopListening = host.on((event) => {
    if (event.type === 'reconnected') missed = [];
    if (!concerns(event, profile, session)) return;
    if (event.type !== 'message.progress') missed?.push(event);
    if (!latest.data) return;
    latest = { ...latest, data: applyEvent(latest.data, event) };
    timer ??= setTimeout(render, RENDER_MS);
  });
  return () => {
    stopLoading();
    stopListening();
    clearTimeout(timer);
  };
}

/** A session as it is now: loaded once, then kept in step by the host's events. With no session, no data. */
export const useTranscript = (profile: string, session: string | undefined): Query<Transcript> =>
  useFollowed(`${profile}/${session}`, (report) =>
    session === undefined ? undefined : followTranscript(profile, session, report),
  );
