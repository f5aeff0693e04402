import type { ReactNode } from 'react';
import { isChatWindow, useRoute } from '../navigation.ts';
import { TerminalPane } from '../terminal/TerminalPane.tsx';
import { Boundary } from './Boundary.tsx';
import { onDemand } from './on-demand.tsx';
import { Screen } from './Screen.tsx';
import { Sidebar } from './Sidebar.tsx';

const TaskPanel = onDemand(async () => (await import('../board/panel/TaskPanel.tsx')).TaskPanel);

/** Beside the terminal too, so that the panel keeps the window's height. */
function OpenTask(): ReactNode {
  const task = useRoute((route) => ('task' in route ? route.task : undefined));
  return (
    task && (
      <Boundary key={task}>
        <TaskPanel id={task} />
      </Boundary>
    )
  );
}

/** The layout of a window once there is a team. */
export function Workspace(): ReactNode {
  const fillsWindow = useRoute(({ screen }) => screen === 'review');
  return (
    <div className="flex min-h-0 flex-1">
      {!isChatWindow && !fillsWindow && <Sidebar />}
      <main className="flex min-w-0 flex-1">
        <div className="flex min-w-0 flex-1 flex-col">
          <div className="flex min-h-0 flex-1 flex-col">
            <Screen />
          </div>
          {!isChatWindow && <TerminalPane />}
        </div>
        <OpenTask />
      </main>
    </div>
  );
}
