import { Box, Cloud, Container, Laptop, type LucideIcon, Server } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type BackendName, BACKENDS, isBackendName } from '#shared/backends.ts';
import type { Phrase } from '#shared/refusal.ts';
import { useHostEvent } from '../host.ts';
import { say } from '../i18n.ts';
import { useProfile } from '../team/store.ts';
import { t } from './strings.ts';

const ICONS: Record<BackendName, LucideIcon> = {
  local: Laptop,
  docker: Container,
  ssh: Server,
  singularity: Box,
  modal: Cloud,
  daytona: Cloud,
};

export const iconOf = (backend: string): LucideIcon => ICONS[isBackendName(backend) ? backend : 'ssh'];

export const labelOf = (backend: string): string =>
  isBackendName(backend) ? say(BACKENDS[backend].label) : backend;

/** What the agent's backend is busy with before it can run anything, such as fetching an image. */
export function usePreparation(profile: string): string | undefined {
  const [last, setLast] = useState<{ profile: string; doing: Phrase | null }>();
  useHostEvent((event) => {
    if (event.type === 'reconnected') setLast(undefined);
    if (event.type === 'backend.progress' && event.profile === profile) setLast(event);
  });
  return last?.profile === profile && last.doing ? say(last.doing) : undefined;
}

/** Beside an agent's name. This computer goes without saying. */
export function Where({ agent }: { agent: string | null }): ReactNode {
  const backend = useProfile(agent)?.backend ?? 'local';
  if (backend === 'local') return null;
  return (
    <span
      title={t('runsOnPlace', { place: labelOf(backend) })}
      className="shrink-0 rounded bg-hover px-1 text-2xs"
    >
      {labelOf(backend)}
    </span>
  );
}
