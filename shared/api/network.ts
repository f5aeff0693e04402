import { z } from 'zod';
import { act, read } from './method.ts';

export interface NetworkStatus {
  /** What decides the route. */
  source: 'setting' | 'environment' | 'system';
  /** With no user name or password. Null for a direct connection. */
  proxy: string | null;
  /** With no `url` and no proxy at large: the one to which the system’s script sends some addresses. */
  someThrough?: string;
}

export const networkApi = {
  /** The route to `url`, or else to the internet at large. It does not connect to it. */
  'network.status': read({ url: z.url({ protocol: /^https?$/ }).optional() }).returns<NetworkStatus>(),
  /** Sets `network.proxy`, with any password in it saved as a secret. Null unsets it. */
  'network.setProxy': act({ proxy: z.string().trim().min(1).nullable() }).returns<NetworkStatus>(),
};
