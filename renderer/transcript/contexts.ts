import { createContext } from 'react';

/** The session whose transcript is being shown. */
export const ShownSession = createContext<{ profile: string; id: string } | null>(null);

/** The ids of the open folds. A windowed list keeps them here, as its rows come and go. */
export const OpenFolds = createContext<Set<string> | null>(null);
