import './theme.css';
import { createRoot } from 'react-dom/client';
import { App } from './app/App.tsx';
import { Boundary } from './app/Boundary.tsx';
import { loadDesktopState } from './desktop.ts';

await loadDesktopState();
const root = document.querySelector('#root');
if (root)
  createRoot(root).render(
    <Boundary>
      <App />
    </Boundary>,
  );
