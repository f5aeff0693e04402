import { CircleAlert, CircleCheck, DatabaseBackup, Stethoscope, TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import type { Finding } from '#shared/api/maintenance.ts';
import { perform } from '../host.ts';
import { say } from '../i18n.ts';
import { nameOf } from '../team/Agent.tsx';
import { Button } from '../ui/Button.tsx';
import { Disclosure } from '../ui/Disclosure.tsx';
import { Field } from '../ui/Field.tsx';
import { useBusy } from '../ui/submit.ts';
import { RestoreButton } from './RestoreButton.tsx';
import { t } from './strings.ts';

const LEVELS = {
  problem: { Icon: CircleAlert, color: 'text-danger' },
  warning: { Icon: TriangleAlert, color: 'text-attention' },
  ok: { Icon: CircleCheck, color: 'text-good' },
};

function FindingRow({ finding: { level, area, profile, phrase } }: { finding: Finding }): ReactNode {
  const { Icon, color } = LEVELS[level];
  return (
    <li className="flex gap-2">
      <Icon role="img" aria-label={t(`level_${level}`)} className={`mt-0.5 shrink-0 ${color}`} />
      <span className="w-40 shrink-0 wrap-anywhere">
        {[profile && nameOf(profile), t(`area_${area}`)].filter(Boolean).join(' · ')}
      </span>
      <span className="min-w-0 text-dim wrap-anywhere">{say(phrase)}</span>
    </li>
  );
}

function Findings({ label, findings }: { label: string; findings: Finding[] }): ReactNode {
  return (
    <ul aria-label={label} className="space-y-1.5 empty:hidden">
      {findings.map((finding, index) => (
        <FindingRow key={index} finding={finding} />
      ))}
    </ul>
  );
}

/** The doctor's checks, with what is wrong first, and a backup on demand. */
export function Checkup(): ReactNode {
  const [findings, setFindings] = useState<Finding[]>([]);
  const sound = findings.filter(({ level }) => level === 'ok');
  const wrong = findings.filter(({ level }) => level !== 'ok');
  const [checking, startCheck] = useBusy();
  const [backingUp, startBackup] = useBusy();

  async function check(): Promise<void> {
    const found = (await perform('home.check', {})) ?? [];
    setFindings(Object.keys(LEVELS).flatMap((level) => found.filter((it) => it.level === level)));
  }

  async function backUp(): Promise<void> {
    if (!(await perform('home.backUp', {}))) return;
    toast.success(t('backedUp'));
    setFindings((found) => found.filter(({ area }) => area !== 'backups'));
  }

  return (
    <>
      <Field inline label={t('backups')} hint={t('backupsHint')}>
        <Button icon={DatabaseBackup} busy={backingUp} onClick={() => startBackup(backUp)}>
          {t('backUp')}
        </Button>
      </Field>
      <Field inline label={t('checkup')} hint={t('checkupHint')}>
        <Button icon={Stethoscope} busy={checking} onClick={() => startCheck(check)}>
          {t('check')}
        </Button>
      </Field>
      {findings.some(({ restorable }) => restorable) && (
        <div className="flex items-center gap-6">
          <p className="flex-1 text-xs text-dim">{t('restoreHint')}</p>
          <RestoreButton />
        </div>
      )}
      {findings.length > 0 && (
        <div className="space-y-2">
          <Findings label={t('checkup')} findings={wrong} />
          <Disclosure
            summary={t(wrong.length > 0 ? 'restSound' : 'allSound', { checks: sound.length })}
            className="text-good"
          >
            <Findings label={t('level_ok')} findings={sound} />
          </Disclosure>
        </div>
      )}
    </>
  );
}
