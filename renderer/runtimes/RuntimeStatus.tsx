import { Download, LogIn, Plug } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { RuntimeOffer, RuntimeTest } from '#shared/api/runtimes.ts';
import { answerOf, type Phrase } from '#shared/refusal.ts';
import { host, perform } from '../host.ts';
import { say } from '../i18n.ts';
import { Button } from '../ui/Button.tsx';
import { Row, Rows } from '../ui/Section.tsx';
import { t } from './strings.ts';
import type { Trial } from './trial.ts';

interface RuntimeStatusProps {
  trial: Trial;
  /** Undefined for a custom program. */
  offer: RuntimeOffer | undefined;
  /** Whether the program is one that Troupe can install. */
  installable: boolean;
  onSignIn: () => unknown;
}

function detailOf(test: RuntimeTest | undefined, offer: RuntimeOffer | undefined): string | undefined {
  if (test?.state === 'ready') return [test.name, test.version].filter(Boolean).join(' ');
  if (test?.state === 'signed_out') return t('signed_outHint');
  if (test?.state !== 'not_installed' || !offer) return undefined;
  return t('not_installedHint', { label: offer.label, version: offer.version });
}

/** Whether a runtime works, with the button that mends it. */
export function RuntimeStatus({ trial, offer, installable, onSignIn }: RuntimeStatusProps): ReactNode {
  const { test } = trial;
  const [refusal, setRefusal] = useState<Phrase>();
  const state = test?.state ?? 'testing';
  const problem = refusal ?? (test?.state === 'failed' ? test.problem : undefined);

  async function install({ name }: RuntimeOffer): Promise<void> {
    setRefusal(undefined);
    const answer = await answerOf(() => host.call('runtime.install', { name, again: state === 'failed' }));
    if (!answer.ok) setRefusal(answer.error);
  }

  function retest(): void {
    setRefusal(undefined);
    trial.retest();
  }

  return (
    <div className="space-y-1.5">
      <Rows>
        {offer?.installing ? (
          <Row title={<span role="status">{say(offer.installing)}</span>}>
            <Button onClick={() => perform('runtime.cancelInstall', { name: offer.name })}>
              {t('cancel')}
            </Button>
          </Row>
        ) : (
          <Row
            title={
              <span role="status" className={test && (state === 'ready' ? 'text-good' : 'text-attention')}>
                {t(state)}
              </span>
            }
            detail={detailOf(test, offer)}
            below={
              problem && (
                <p role="alert" className="max-h-40 overflow-y-auto text-xs whitespace-pre-wrap text-danger">
                  {say(problem)}
                </p>
              )
            }
          >
            {offer && installable && (state === 'not_installed' || state === 'failed') && (
              <Button
                variant={state === 'failed' ? undefined : 'primary'}
                icon={Download}
                onClick={() => install(offer)}
              >
                {t(state === 'failed' ? 'reinstall' : 'install')}
              </Button>
            )}
            {offer && (state === 'signed_out' || state === 'ready') && (
              <Button variant={state === 'ready' ? undefined : 'primary'} icon={LogIn} onClick={onSignIn}>
                {t('signIn')}
              </Button>
            )}
            {state !== 'not_installed' && (
              <Button icon={Plug} busy={!test} onClick={retest}>
                {t('test')}
              </Button>
            )}
          </Row>
        )}
      </Rows>
      {offer && (
        <p className="text-xs text-dim">
          <a href={offer.terms} target="_blank" rel="noreferrer" className="text-accent underline">
            {t('terms', { label: offer.label })}
          </a>{' '}
          {t('termsHint')}
        </p>
      )}
    </div>
  );
}
