import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export const LAYOUTS = ['unified', 'split'] as const;

interface Look {
  layout: (typeof LAYOUTS)[number];
  wrap: boolean;
}

/** How the person likes to read a diff. */
export const useLook = create<Look>()(
  persist((): Look => ({ layout: 'unified', wrap: false }), { name: 'review-look' }),
);
