import { useEffect, useState } from 'react';

/** What `make` gives: undefined until then, and null if it fails. `make` must stay the same between renders. */
export function useMade<T>(make: () => Promise<T | null>): T | null | undefined {
  const [made, setMade] = useState<T | null>();
  useEffect(() => {
    let isWanted = true;
    void make()
      .catch(() => null)
      .then((value) => isWanted && setMade(value));
    return () => void (isWanted = false);
  }, [make]);
  return made;
}
