import { Tooltip } from 'radix-ui';
import { type ReactNode, useEffect } from 'react';
import { useDesktop } from '../desktop.ts';
import { followInbox } from '../inbox/store.ts';
import { followTeam, useTeam } from '../team/store.ts';
import { Overlays } from '../ui/overlay.tsx';
import { Loading } from '../ui/States.tsx';
import { Toasts } from '../ui/Toasts.tsx';
import { Workspace } from './Workspace.tsx';

export function App(): ReactNode {
  const language = useDesktop((state) => state.language);
  const loaded = useTeam((team) => team.loaded);
  useEffect(followTeam, []);
  useEffect(followInbox, []);
  return (
    <Tooltip.Provider key={language} delayDuration={400} disableHoverableContent>
      {loaded ? <Workspace /> : <Loading />}
      <Overlays />
      <Toasts />
    </Tooltip.Provider>
  );
}
