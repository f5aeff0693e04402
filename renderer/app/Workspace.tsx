import type { ReactNode } from 'react';
import { isChatWindow } from '../navigation.ts';
import { TerminalPane } from '../terminal/TerminalPane.tsx';
import { Screen } from './Screen.tsx';
import { Sidebar } from './Sidebar.tsx';

/** The layout of a window once there is a team. */
export function Workspace(): ReactNode {
  return (
    <div className="flex min-h-0 flex-1">
      {!isChatWindow && <Sidebar />}
      <main className="flex min-w-0 flex-1 flex-col">
        <div className="flex min-h-0 flex-1 flex-col">
          <Screen />
        </div>
        {!isChatWindow && <TerminalPane />}
      </main>
    </div>
  );
}
