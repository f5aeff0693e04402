import { toast } from 'sonner';
import type { Profile } from '#shared/profile.ts';
import { moveDrafts } from '../chat/drafts.ts';
import { host, perform, renaming } from '../host.ts';
import { navigate, useRoute } from '../navigation.ts';
import { reveal } from '../paths.ts';
import { confirm } from '../ui/overlay.tsx';
import { setPersonaDraft, useFreshClone, useJustRenamed, usePersonaDrafts } from './store.ts';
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

export async function renameAgent({ name: from, path }: Profile, wanted: string): Promise<void> {
  const renamed = host.call('profile.rename', { profile: from, name: wanted });
  renaming.set(
    from,
    renamed.then(
      ({ name }) => name,
      () => from,
    ),
  );
  try {
    const { name } = await renamed;
    const detail = await host.call('profile.show', { profile: name });
    moveDrafts(from, name);
    setPersonaDraft(detail.path, usePersonaDrafts.getState()[path]);
    setPersonaDraft(path, undefined);
    useFreshClone.setState(({ clone }) => ({ clone: clone?.name === from ? { ...clone, name } : clone }));
    // Leaving the field saves it too, and the person may have left for another place.
    const route = useRoute.getState();
    if (!('profile' in route) || route.profile !== from) return;
    if (route.screen === 'profile') useJustRenamed.setState({ detail });
    navigate({ ...route, profile: name });
  } finally {
    renaming.delete(from);
  }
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
