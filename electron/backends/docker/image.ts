import type Docker from 'dockerode';
import { phraseOf, Refusal } from '#shared/refusal.ts';
import type { OnProgress } from '../backend.ts';

interface PullEvent {
  id?: string;
  status?: string;
  error?: string;
  progressDetail?: { current?: number };
}

/** For `catch`: nothing in place of an error with one of these HTTP statuses. */
export const allow =
  (...statuses: number[]) =>
  (error: Error & { statusCode?: number }): undefined => {
    if (!statuses.includes(error.statusCode ?? 0)) throw error;
  };

async function pull(docker: Docker, image: string, onProgress: OnProgress): Promise<void> {
  const layers = new Map<string | undefined, number>();
  let shown = -1;
  const onEvent = ({ id, status, progressDetail }: PullEvent): void => {
    if (status === 'Downloading') layers.set(id, progressDetail?.current ?? 0);
    const size = Math.floor(layers.values().reduce((sum, bytes) => sum + bytes, 0) / 1e6);
    if (size > shown)
      onProgress({ en: `Fetching ${image}: ${size} MB`, zh: `正在获取 ${image}：${size} MB` });
    shown = size;
  };
  // Without a tag the engine would fetch every one.
  const stream = await docker.pull(/[:@][^/]*$/.test(image) ? image : `${image}:latest`);
  const events = await new Promise<PullEvent[]>((resolve, reject) =>
    docker.modem.followProgress(stream, (error, all) => (error ? reject(error) : resolve(all)), onEvent),
  );
  const failure = events.find(({ error }) => error);
  if (failure) throw new Error(failure.error);
}

export async function ensureImage(docker: Docker, image: string, onProgress: OnProgress): Promise<void> {
  if (await docker.getImage(image).inspect().catch(allow(404))) return;
  await pull(docker, image, onProgress).catch((error: unknown) => {
    const cause = phraseOf(error).en.trim();
    throw new Refusal(
      `The image ${image} could not be fetched: ${cause}. Check its name, or fetch a private one with docker pull.`,
      `无法获取镜像 ${image}：${cause}。请检查名称；私有镜像请先用 docker pull 获取。`,
    );
  });
}
