import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import type { Profile } from '#shared/profile.ts';

const SIZES = {
  sm: 'size-4.5 rounded text-[10px]',
  md: 'size-6 rounded-md text-2xs',
  lg: 'size-7 rounded-lg text-xs',
};

const graphemes = new Intl.Segmenter();

interface AvatarProps {
  profile: Pick<Profile, 'displayName' | 'color'>;
  size?: keyof typeof SIZES;
}

/** Decoration: put the agent's name beside it. */
export function Avatar({ profile, size = 'sm' }: AvatarProps): ReactNode {
  return (
    <span
      aria-hidden
      data-initial={graphemes.segment(profile.displayName).containing(0)?.segment.toUpperCase()}
      style={{ background: profile.color }}
      className={clsx(
        'inline-grid shrink-0 place-items-center font-semibold text-white before:content-[attr(data-initial)]',
        SIZES[size],
      )}
    />
  );
}
