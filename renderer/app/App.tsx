import { Tooltip } from 'radix-ui';
import { type ReactNode, useEffect } from 'react';
import { toast } from 'sonner';
import { useDesktop } from '../desktop.ts';
import { useHostEvent, useHostQuery } from '../host.ts';
import { say } from '../i18n.ts';
import { followInbox } from '../inbox/store.ts';
import { Palette } from '../palette/Palette.tsx';
import { FirstRun } from '../setup/FirstRun.tsx';
import { TourBanner } from '../setup/TourBanner.tsx';
import { SubagentDialog } from '../subagents/SubagentDialog.tsx';
import { followTeam, useTeam } from '../team/store.ts';
import { Overlays } from '../ui/overlay.tsx';
import { Loaded, Loading } from '../ui/States.tsx';
import { Toasts } from '../ui/Toasts.tsx';
import { CannotStart } from './CannotStart.tsx';
import { Workspace } from './Workspace.tsx';

function Setup(): ReactNode {
  const setup = useHostQuery('setup.state', {});
  return <Loaded query={setup}>{(state) => <FirstRun setup={state} />}</Loaded>;
}

function Connected(): ReactNode {
  const loaded = useTeam((team) => team.loaded);
  // A broken config.yaml hides its model, and is mended in that agent's settings.
  const isNew = useTeam((team) => team.profiles.every(({ model, problem }) => !model && !problem));
  useEffect(followTeam, []);
  useEffect(followInbox, []);
  useHostEvent((event) => {
    if (event.type === 'storage.failed') toast.error(say(event.reason), { id: event.type, duration: 60_000 });
  });
  if (!loaded) return <Loading />;
  if (isNew) return <Setup />;
  return (
    <>
      <Workspace />
      <Palette />
      <SubagentDialog />
    </>
  );
}

export function App(): ReactNode {
  const language = useDesktop((state) => state.language);
  const failure = useDesktop((state) => state.failure);
  const tour = useDesktop((state) => state.tour);
  return (
    <Tooltip.Provider key={language} delayDuration={400} disableHoverableContent>
      {tour && <TourBanner />}
      {failure ? <CannotStart failure={failure} /> : <Connected />}
      <Overlays />
      <Toasts />
    </Tooltip.Provider>
  );
}
