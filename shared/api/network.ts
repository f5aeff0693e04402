import { z } from 'zod';
import { act, read } from './method.ts';

export interface NetworkStatus {
  /** What decides the route. */
  source: 'setting' | 'environment' | 'system';
  /** With no user name or password. Null for a direct connection. */
  proxy: string | null;
}

export const networkApi = {
  /** The route to `url`, or else to the internet at large. It connects to nothing. */
  'network.status': read({ url: z.url({ protocol: /^https?$/ }).optional() }).returns<NetworkStatus>(),
  /** Sets `network.proxy`, with any password in it saved as a secret. Null unsets it. */
  'network.setProxy': act({ proxy: z.string().trim().min(1).nullable() }).returns<NetworkStatus>(),
};
