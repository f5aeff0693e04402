import type { ReactNode } from 'react';
import { BoardScreen } from '../board/BoardScreen.tsx';
import { useRoute } from '../navigation.ts';
import { Boundary } from './Boundary.tsx';
import { onDemand } from './on-demand.tsx';

const ChannelsScreen = onDemand(async () => (await import('../channels/ChannelsScreen.tsx')).ChannelsScreen);
const ChatScreen = onDemand(async () => (await import('../chat/ChatScreen.tsx')).ChatScreen);
const GoalsScreen = onDemand(async () => (await import('../goals/GoalsScreen.tsx')).GoalsScreen);
const HistoryScreen = onDemand(async () => (await import('../history/HistoryScreen.tsx')).HistoryScreen);
const InboxScreen = onDemand(async () => (await import('../inbox/InboxScreen.tsx')).InboxScreen);
const MemoryScreen = onDemand(async () => (await import('../memory/MemoryScreen.tsx')).MemoryScreen);
const ProfileScreen = onDemand(async () => (await import('../profile/ProfileScreen.tsx')).ProfileScreen);
const ProjectsScreen = onDemand(async () => (await import('../projects/ProjectsScreen.tsx')).ProjectsScreen);
const ReviewScreen = onDemand(async () => (await import('../review/ReviewScreen.tsx')).ReviewScreen);
const SchedulesScreen = onDemand(
  async () => (await import('../schedules/SchedulesScreen.tsx')).SchedulesScreen,
);
const SettingsScreen = onDemand(async () => (await import('../settings/SettingsScreen.tsx')).SettingsScreen);
const UsageScreen = onDemand(async () => (await import('../usage/UsageScreen.tsx')).UsageScreen);

/** The screen that the route names. Each is laid out in a flex column that fills the window's middle. */
function Routed(): ReactNode {
  const route = useRoute();
  switch (route.screen) {
    case 'inbox':
      return <InboxScreen />;
    case 'board':
      return <BoardScreen />;
    case 'review':
      return <ReviewScreen key={route.id} id={route.id} />;
    case 'goals':
      return <GoalsScreen goal={route.goal} />;
    case 'chat':
      return <ChatScreen key={route.profile} profile={route.profile} session={route.session} />;
    case 'profile':
      return <ProfileScreen profile={route.profile} tab={route.tab} />;
    case 'schedules':
      return <SchedulesScreen />;
    case 'projects':
      return <ProjectsScreen />;
    case 'memory':
      return <MemoryScreen project={route.project} />;
    case 'history':
      return <HistoryScreen agent={route.agent} />;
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
