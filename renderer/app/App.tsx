import { Tooltip } from 'radix-ui';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { isConnected } from '#shared/profile.ts';
import { tellOfFailedChat } from '../chat/failures.ts';
import { useDesktop } from '../desktop.ts';
import { useHostEvent, useHostQuery } from '../host.ts';
import { say } from '../i18n.ts';
import { useRoute } from '../navigation.ts';
import { Palette } from '../palette/Palette.tsx';
import { TourBanner } from '../setup/TourBanner.tsx';
import { useOpenSubagent } from '../subagents/store.ts';
import { useTeam } from '../team/store.ts';
import { Overlays } from '../ui/overlay.tsx';
import { Loaded } from '../ui/States.tsx';
import { Toasts } from '../ui/Toasts.tsx';
import { CannotStart } from './CannotStart.tsx';
import { onDemand } from './on-demand.tsx';
import { Workspace } from './Workspace.tsx';

const FirstRun = onDemand(async () => (await import('../setup/FirstRun.tsx')).FirstRun);
const SubagentDialog = onDemand(async () => (await import('../subagents/SubagentDialog.tsx')).SubagentDialog);

function Setup(): ReactNode {
  const setup = useHostQuery('setup.state', {});
  return <Loaded query={setup}>{(state) => <FirstRun setup={state} />}</Loaded>;
}

function Connected(): ReactNode {
  // A broken config.yaml hides its model, and is mended in that agent's settings.
  const isNew = useTeam((team) => team.profiles.every((it) => !isConnected(it) && !it.problem));
  const subagent = useOpenSubagent((state) => state.open);
  useHostEvent((event) => {
    if (event.type === 'storage.failed') toast.error(say(event.reason), { id: event.type, duration: 60_000 });
    if (event.type === 'chat.failed') tellOfFailedChat(event);
  });
  if (isNew) return <Setup />;
  return (
    <>
      <Workspace />
      <Palette />
      {subagent && <SubagentDialog key={subagent.id} {...subagent} />}
    </>
  );
}

/** Clear of the screen's controls: a chat and a review have them at the bottom, and a task's panel at the bottom right. */
function PlacedToasts(): ReactNode {
  const position = useRoute((route) =>
    route.screen === 'chat' || route.screen === 'review'
      ? 'top-center'
      : 'task' in route && route.task
        ? 'bottom-left'
        : 'bottom-center',
  );
  return <Toasts position={position} />;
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
      <PlacedToasts />
    </Tooltip.Provider>
  );
}
