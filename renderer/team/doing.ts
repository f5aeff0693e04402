import type { Activity } from '#shared/session.ts';
import { t } from './strings.ts';

const WORDED = ['terminal', 'read_file', 'write_file', 'patch', 'search_files'] as const;

/** What a run is doing, in a few words: "Editing draft.md". */
export function describeDoing(doing: Activity['doing']): string {
  if (doing.kind === 'thinking' || doing.kind === 'subagents') return t(doing.kind);
  if (doing.kind === 'retry') return t('retrying');
  const worded = WORDED.find((name) => name === doing.name);
  return worded
    ? t(worded, { subject: doing.subject })
    : t('otherTool', { tool: doing.name.replaceAll('_', ' ') });
}
