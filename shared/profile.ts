import type { Phrase } from './refusal.ts';
import type { Settings } from './settings.ts';

/** The profile that is the home folder itself. */
export const DEFAULT_PROFILE = 'default';

/** Stands for the person wherever a profile's name could: as an author, a creator or a reviewer. */
export const PERSON = 'me';

const RESERVED = ['main', PERSON];

export const isReservedName = (name: string): boolean => RESERVED.includes(name);

export const isProfileName = (name: string): boolean =>
  /^[a-z0-9][a-z0-9_-]{0,63}$/.test(name) && !isReservedName(name);

/** Each is dark enough to carry white text. */
export const PROFILE_COLORS = [
  '#5b6472',
  '#4f46c8',
  '#0f766e',
  '#b45309',
  '#be185d',
  '#1d63c9',
  '#4d7c0f',
  '#9333b8',
  '#c2372b',
] as const;

export interface Profile {
  name: string;
  displayName: string;
  description: string;
  /** A CSS hex colour. */
  color: string;
  path: string;
  /** Whether commands without `-p` use this profile. */
  active: boolean;
  provider: string | null;
  model: string | null;
  backend: string;
  /** What is wrong with a file that was edited by hand, naming the file and line. */
  problem: Phrase | null;
}

export interface ProfileDetail extends Profile {
  persona: string;
  /** With `${NAME}` left as written. */
  settings: Settings;
  /** Names only: a secret's value never leaves the host, except for its own profile's worker. */
  secrets: string[];
}

export interface CreatedProfile extends Profile {
  source: string;
  copied: Phrase[];
  /** What the source has that was left out on purpose, such as a bot token. */
  withheld: Phrase[];
}
