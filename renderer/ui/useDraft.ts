import { create } from 'zustand';

/** What a dialog needs to know of the draft that it shows. */
export interface Kept {
  isChanged: boolean;
  discard: () => void;
}

export interface Draft<T> extends Kept {
  value: T;
  changes: Partial<T>;
  change: (changes: Partial<T>) => void;
}

const useChanges = create<Record<string, object | undefined>>(() => ({}));

/** A form's fields. What the person changes outlives the form, and is there again for the next one with this key. */
export function useDraft<T extends object>(key: string, initial: T): Draft<T> {
  const changes = useChanges((all) => all[key]) as Partial<T> | undefined;
  return {
    value: { ...initial, ...changes },
    changes: changes ?? {},
    isChanged: changes !== undefined,
    change: (more) => useChanges.setState((all) => ({ [key]: { ...all[key], ...more } })),
    discard: () => useChanges.setState({ [key]: undefined }),
  };
}
