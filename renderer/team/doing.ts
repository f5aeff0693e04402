import type { Activity } from '#shared/session.ts';
import { say } from '../i18n.ts';
import { lookOf } from '../transcript/tools.ts';
import { t } from './strings.ts';

const WORDED = ['terminal', 'read_file', 'write_file', 'patch', 'search_files'] as const;

/** What a run is doing, in a few words: "Editing draft.md". */
export function describeDoing(doing: Activity['doing']): string {
  if (doing.kind === 'thinking' || doing.kind === 'subagents') return t(doing.kind);
  if (doing.kind === 'waiting') return say(doing.on);
  if (doing.kind === 'retry') return t('retrying');
  const look = lookOf(doing.name);
  const subject = look.subject === 'path' ? doing.subject.replace(/.*[/\\]/, '') : doing.subject;
  const worded = WORDED.find((name) => name === doing.name);
  return worded ? t(worded, { subject }) : [look.verb, subject].filter(Boolean).join(' · ');
}
