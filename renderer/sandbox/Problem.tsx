import type { ReactNode } from 'react';
import type { Phrase } from '#shared/refusal.ts';
import type { SandboxProblem } from '#shared/sandbox.ts';
import { say } from '../i18n.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Notice } from '../ui/Section.tsx';
import { t } from './strings.ts';

/** Why the sandbox cannot start, and the line that mends it. */
export function Problem({
  title,
  problem: { cause, fix },
}: {
  title: Phrase;
  problem: SandboxProblem;
}): ReactNode {
  return (
    <Notice urgent title={say(title)} lines={[say(cause), ...(fix ? [t('fix')] : [])]}>
      {fix && (
        <>
          <code className="min-w-0 flex-1 self-center font-mono text-xs select-text">{fix}</code>
          <CopyButton text={fix} label={t('copyFix')} />
        </>
      )}
    </Notice>
  );
}
