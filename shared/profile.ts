import type { Phrase } from './refusal.ts';
import type { RuntimeName } from './runtime-names.ts';
import type { Settings } from './settings.ts';

/** The profile that is the home folder itself. */
export const DEFAULT_PROFILE = 'default';

/** Stands for the person wherever a profile's name could: as an author, a creator or a reviewer. */
export const PERSON = 'me';

const RESERVED = ['main', PERSON];

export const isReservedName = (name: string): boolean => RESERVED.includes(name);

export const isProfileName = (name: string): boolean =>
  /^[a-z0-9][a-z0-9_-]{0,63}$/.test(name) && !isReservedName(name);

export const MAX_SECRET_LENGTH = 32_768;

/** Each is dark enough to carry white text. */
export const PROFILE_COLORS = {
  slate: '#5b6472',
  indigo: '#4f46c8',
  teal: '#0f766e',
  amber: '#b45309',
  pink: '#be185d',
  blue: '#1d63c9',
  green: '#4d7c0f',
  purple: '#9333b8',
  red: '#c2372b',
};

export interface Profile {
  name: string;
  displayName: string;
  description: string;
  /** A CSS hex colour. */
  color: string;
  path: string;
  /** Whether commands without `-p` use this profile. */
  active: boolean;
  /** Null is Troupe's own loop. With any other there is no provider, and the model may be left to that program. */
  runtime: RuntimeName | null;
  provider: string | null;
  model: string | null;
  backend: string;
  /** What is wrong with a file that was edited by hand, naming the file and line. */
  problem: Phrase | null;
}

/** Whether it has been given something to think with. */
export const isConnected = ({ runtime, model }: Profile): boolean => Boolean(runtime ?? model);

export interface ProfileDetail extends Profile {
  persona: string;
  /** With `${NAME}` left as written, and literal keys masked. */
  settings: Settings;
  /** What they hold that Troupe does not read. */
  slips: Phrase[];
  /** Names only: a secret's value never leaves the host, except for its own profile's worker. */
  secrets: string[];
}

export interface CreatedProfile extends Profile {
  source: string;
  copied: Phrase[];
  /** What the source has that was left out on purpose, such as a bot token. */
  withheld: Phrase[];
}
