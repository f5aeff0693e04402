// Where other features join the chat screen. Each renders nothing when it has nothing to show.
import { createElement, type ReactNode } from 'react';
import { PlaceSwitch } from '../backend/PlaceSwitch.tsx';
import { AgendaButton } from '../history/Agenda.tsx';
import { FreshChatOffer } from '../memory/FreshChatOffer.tsx';
import { isChatWindow } from '../navigation.ts';
import { Processes } from '../processes/Processes.tsx';
import { CloneButton } from '../profile/Clone.tsx';
import { TerminalButton } from '../terminal/TerminalButton.tsx';
import { Todos } from '../todo/Todos.tsx';

/** In the header, left of the chat's own buttons. A chat that has not begun has no session. */
export const headerControls: ((props: { profile: string; session?: string }) => ReactNode)[] = [
  PlaceSwitch,
  ...(isChatWindow
    ? []
    : [
        AgendaButton,
        ({ profile }: { profile: string }) => createElement(CloneButton, { profile, crowded: true }),
      ]),
  TerminalButton,
];

/** Above the composer, from the top down. */
export const strips: ((props: { profile: string; session: string }) => ReactNode)[] = [
  FreshChatOffer,
  Todos,
  Processes,
];
