// The pictures and style sheets that a file names. They are looked for among its task's files, and nowhere else.
import type { FileArea, Preview } from '#shared/workspace.ts';
import { host } from '../../host.ts';

export interface ShownFile {
  id: string;
  area: FileArea;
  path: string;
  location: string | null;
}

export async function neighbourOf(
  { id, area, path, location }: ShownFile,
  address: string,
): Promise<Preview | null> {
  const folder = location?.slice(0, -path.length) ?? '/';
  try {
    const url = new URL(
      address,
      `file:///${`${folder}${path}`.replace(/^\//, '').split(/[/\\]/).map(encodeURIComponent).join('/')}`,
    );
    const root = folder.replaceAll('\\', '/').replace(/^\/?/, '/');
    const wanted = decodeURIComponent(url.pathname);
    if (url.protocol !== 'file:' || url.host || !wanted.startsWith(root)) return null;
    return await host.call('task.preview', { id, area, path: wanted.slice(root.length) });
  } catch {
    return null;
  }
}

/** As a `data:` address. */
export async function pictureBeside(file: ShownFile, address: string): Promise<string | null> {
  const preview = await neighbourOf(file, address);
  return preview?.kind === 'image' ? `data:${preview.mediaType};base64,${preview.data}` : null;
}
