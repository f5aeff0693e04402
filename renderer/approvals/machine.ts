import { BACKENDS, isBackendName } from '#shared/backends.ts';
import { say } from '../i18n.ts';

/** A backend's label, or an SSH host's address. */
export const machineName = (backend: string): string =>
  isBackendName(backend) ? say(BACKENDS[backend].label) : backend.replace(/^ssh /, 'SSH · ');
