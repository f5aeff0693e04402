import type { ReactNode } from 'react';
import { BoardScreen } from '../board/BoardScreen.tsx';
import { ChannelsScreen } from '../channels/ChannelsScreen.tsx';
import { ChatScreen } from '../chat/ChatScreen.tsx';
import { GoalsScreen } from '../goals/GoalsScreen.tsx';
import { InboxScreen } from '../inbox/InboxScreen.tsx';
import { useRoute } from '../navigation.ts';
import { ProfileScreen } from '../profile/ProfileScreen.tsx';
import { SchedulesScreen } from '../schedules/SchedulesScreen.tsx';
import { SettingsScreen } from '../settings/SettingsScreen.tsx';
import { UsageScreen } from '../usage/UsageScreen.tsx';
import { Boundary } from './Boundary.tsx';

/** The screen that the route names. Each is laid out in a flex column that fills the window's middle. */
function Routed(): ReactNode {
  const route = useRoute();
  switch (route.screen) {
    case 'inbox':
      return <InboxScreen />;
    case 'board':
      return <BoardScreen />;
    case 'goals':
      return <GoalsScreen goal={route.goal} />;
    case 'chat':
      return <ChatScreen key={route.profile} profile={route.profile} session={route.session} />;
    case 'profile':
      return <ProfileScreen key={route.profile} profile={route.profile} tab={route.tab} />;
    case 'schedules':
      return <SchedulesScreen />;
    case 'usage':
      return <UsageScreen />;
    case 'channels':
      return <ChannelsScreen />;
    case 'settings':
      return <SettingsScreen />;
  }
}

export function Screen(): ReactNode {
  return (
    <Boundary>
      <Routed />
    </Boundary>
  );
}
