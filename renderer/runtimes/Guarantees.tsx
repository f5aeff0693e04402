import { CircleAlert, CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import { presetOf } from '#shared/runtimes.ts';
import { SANDBOX_STATES } from '#shared/sandbox.ts';
import { say } from '../i18n.ts';
import { useSandbox } from '../sandbox/SandboxSection.tsx';
import { Row, Rows, Section } from '../ui/Section.tsx';
import { t } from './strings.ts';

/** What Troupe can promise of an agent whose loop is another vendor's. */
export function Guarantees({ profile }: { profile: ProfileDetail }): ReactNode {
  const state = useSandbox(profile.name).data?.state;
  if (!profile.runtime || !state) return null;
  const preset = presetOf(profile.runtime);
  const confined = preset ? t('sandboxVendor', { label: preset.label }) : t('sandboxCustom');
  const rows = [
    ['done', t('doneHolds'), true],
    ['undo', t('undoHolds'), true],
    ['crashes', t('crashesHolds'), true],
    ['sandbox', state === 'on' ? confined : say(SANDBOX_STATES[state]), state === 'on'],
    ['approvals', t(profile.settings.approvals.mode === 'off' ? 'approvalsOff' : 'approvalsHolds'), false],
    ['caps', t('capsHolds'), false],
  ] as const;
  return (
    <Section title={t('guarantees')}>
      <Rows>
        {rows.map(([name, words, holds]) => (
          <Row key={name} title={t(name)} detail={words}>
            {holds ? (
              <CircleCheck role="img" aria-label={t('holds')} className="text-good" />
            ) : (
              <CircleAlert role="img" aria-label={t('partly')} className="text-attention" />
            )}
          </Row>
        ))}
      </Rows>
    </Section>
  );
}
