import { type ReactNode, useEffect } from 'react';
import type { RuntimeOffer } from '#shared/api/runtimes.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { onDemand } from '../app/on-demand.tsx';
import { perform } from '../host.ts';
import { RuntimeStatus } from './RuntimeStatus.tsx';
import { t } from './strings.ts';
import { useTrial } from './trial.ts';

const TerminalView = onDemand(async () => (await import('../terminal/TerminalView.tsx')).TerminalView);

const noFinding = (): void => {};

/** Gets a preset ready at first run. There is no terminal pane yet, so the sign-in is shown in place. */
export function FirstRuntime({
  offer,
  onReady,
}: {
  offer: RuntimeOffer;
  onReady: (isReady: boolean) => void;
}): ReactNode {
  const trial = useTrial(DEFAULT_PROFILE, offer.name);
  const isReady = trial.test?.state === 'ready';
  useEffect(() => onReady(isReady), [isReady, onReady]);
  const id = trial.terminal?.id;
  useEffect(() => () => void (id && perform('terminal.close', { id })), [id]);
  return (
    <>
      <p className="text-dim">{t('noKey')}</p>
      <RuntimeStatus trial={trial} offer={offer} installable onSignIn={trial.signIn} />
      {trial.terminal && (
        <div className="relative h-56 overflow-hidden rounded-lg border bg-well">
          <TerminalView key={id} terminal={trial.terminal} inFront finding={false} setFinding={noFinding} />
        </div>
      )}
    </>
  );
}
