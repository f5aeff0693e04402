import { CircleStop } from 'lucide-react';
import type { ReactNode } from 'react';
import { isOpen, type Subagent } from '#shared/subagents.ts';
import { perform, useHostQuery } from '../host.ts';
import { say } from '../i18n.ts';
import { Transcript } from '../transcript/Transcript.tsx';
import { useTranscript } from '../transcript/useTranscript.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Loaded } from '../ui/States.tsx';
import { formatSpending } from '../usage/words.ts';
import { Standing } from './Standing.tsx';
import { outdatesSubagents, useOpenSubagent } from './store.ts';
import { t } from './strings.ts';

function Facts({ profile, subagent }: { profile: string; subagent: Subagent }): ReactNode {
  const { id, model, usage, request, result } = subagent;
  return (
    <div className="space-y-2 wrap-anywhere">
      <p className="line-clamp-3">{request.goal}</p>
      <div className="flex h-7 items-center gap-3 text-xs text-dim">
        <Standing subagent={subagent} />
        <span>{model}</span>
        <span>{formatSpending(usage)}</span>
        {isOpen(subagent) && (
          <Button
            icon={CircleStop}
            className="ml-auto text-sm text-ink"
            onClick={() => void perform('subagent.stop', { profile, id })}
          >
            {t('stop')}
          </Button>
        )}
      </div>
      {result?.error && <p className="text-danger">{say(result.error)}</p>}
      {result && result.files.length > 0 && (
        <div className="text-xs">
          <h3 className="text-dim">{t('files')}</h3>
          <ul className="font-mono">
            {result.files.map((file) => (
              <li key={file}>{file}</li>
            ))}
          </ul>
        </div>
      )}
    </div>
  );
}

export function SubagentDialog({ profile, id }: { profile: string; id: string }): ReactNode {
  const { data } = useHostQuery('subagent.show', { profile, id }, outdatesSubagents(profile));
  const transcript = useTranscript(profile, id);
  return (
    <Dialog wide title={t('subagent')} onClose={() => useOpenSubagent.setState({ open: null })}>
      {data && 'request' in data && <Facts profile={profile} subagent={data} />}
      <div className="-mx-5 -mb-5 flex h-[50vh] min-h-40 flex-col border-t">
        <Loaded query={transcript}>{(loaded) => <Transcript transcript={loaded} />}</Loaded>
      </div>
    </Dialog>
  );
}
