import { Refusal } from '#shared/refusal.ts';
import { host } from '../host.ts';
import { confirm } from '../ui/overlay.tsx';
import { t } from './strings.ts';

/** Resolves to the words for success. A host that is not known yet is asked about first. */
export async function testBackend(profile: string, place?: string, trust?: string): Promise<string> {
  const found = await host.call('backend.test', { profile, place, trust });
  if (found.kind === 'reached') return `${found.user} · ${found.os} · ${found.folder}`;
  const question = { title: t('trustTitle', found), description: t('trustHint', found), action: t('trust') };
  if (await confirm(question)) return testBackend(profile, place, found.fingerprint);
  throw new Refusal(
    `${found.host} is not trusted, so no connection was made.`,
    `未信任 ${found.host}，因此未建立连接。`,
  );
}
