// Finds the address at which a server that has just been started answers.
import { connect } from 'node:net';

/** Some servers take no port from their environment, and print the one that they chose. */
const PRINTED = /\b(https?):\/\/(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?]):(\d{2,5})\b(\/[\w/-]*)?/g;

const answers = (port: number): Promise<boolean> =>
  new Promise((resolve) => {
    const socket = connect({ host: 'localhost', port }, () => {
      socket.destroy();
      resolve(true);
    }).on('error', () => resolve(false));
  });

export async function answeringUrl(ownPort: string, output: string): Promise<string | undefined> {
  const printed = Array.from(output.matchAll(PRINTED), ([, scheme, port = '', path = '/']) => ({
    port,
    url: `${scheme}://localhost:${port}${path}`,
  }));
  const own = printed.find(({ port }) => port === ownPort) ?? {
    port: ownPort,
    url: `http://localhost:${ownPort}/`,
  };
  // The latest first, since a server may name the one that it passes requests to before itself.
  for (const { port, url } of [own, ...printed.toReversed()])
    if (URL.canParse(url) && (await answers(Number(port)))) return url;
  return undefined;
}
