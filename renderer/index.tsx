import './theme.css';
import { createRoot } from 'react-dom/client';
import { App } from './app/App.tsx';
import { Boundary } from './app/Boundary.tsx';
import { loadDesktopState } from './desktop.ts';
import { followInbox } from './inbox/store.ts';
import { followTeam } from './team/store.ts';
import { actOncePerGesture } from './ui/one-gesture.ts';

actOncePerGesture();
followInbox();
// With all of this at hand, the window is laid out once.
await Promise.all([loadDesktopState(), followTeam(), document.fonts.load('1em "Inter Variable"')]);
const root = document.querySelector('#root');
if (root)
  createRoot(root).render(
    <Boundary>
      <App />
    </Boundary>,
  );
