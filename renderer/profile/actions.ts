import { toast } from 'sonner';
import type { Profile } from '#shared/profile.ts';
import { moveDrafts } from '../chat/drafts.ts';
import { host, perform } from '../host.ts';
import { navigate, useRoute } from '../navigation.ts';
import { reveal } from '../paths.ts';
import { confirm } from '../ui/overlay.tsx';
import { setPersonaDraft, useFreshClone, usePersonaDrafts } from './store.ts';
import { t } from './strings.ts';

/** `coder` gives `coder-2`, and `coder-2` gives `coder-3`. */
function copyName(source: string, taken: string[]): string {
  const stem = source.replace(/-\d$/, '').slice(0, 58);
  let number = 2;
  while (taken.includes(`${stem}-${number}`)) number++;
  return `${stem}-${number}`;
}

export async function cloneAgent(from: string, whole: boolean): Promise<void> {
  const team = (await perform('profile.list', {})) ?? [];
  const name = copyName(
    from,
    team.map((profile) => profile.name),
  );
  const clone = await perform('profile.create', { name, from, copy: whole ? 'all' : 'settings' });
  if (!clone) return;
  useFreshClone.setState({ clone: { ...clone, whole } });
  navigate({ screen: 'profile', profile: name });
}

export async function renameAgent({ name: from, path }: Profile, name: string): Promise<void> {
  const renamed = await host.call('profile.rename', { profile: from, name });
  moveDrafts(from, renamed.name);
  setPersonaDraft(renamed.path, usePersonaDrafts.getState()[path]);
  setPersonaDraft(path, undefined);
  useFreshClone.setState(({ clone }) => ({ clone: clone?.name === from ? { ...clone, name } : clone }));
  // Leaving the field saves it too, and the person may have left for another place.
  const route = useRoute.getState();
  if ('profile' in route && route.profile === from) navigate({ ...route, profile: name });
}

export async function deleteAgent({ name, displayName, path }: Profile): Promise<void> {
  const sure = await confirm({
    title: t('deleteTitle', { name: displayName }),
    description: t('deleteHint'),
    action: t('delete'),
    danger: true,
  });
  const deleted = sure && (await perform('profile.delete', { profile: name }));
  if (!deleted) return;
  moveDrafts(name);
  setPersonaDraft(path, undefined);
  useFreshClone.setState({ clone: null });
  navigate({ screen: 'board' });
  toast(t('deleted', { name: displayName }), {
    action: {
      label: t('showFolder'),
      onClick: () => reveal(deleted.trash),
    },
  });
}
