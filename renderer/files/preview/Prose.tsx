import { createContext, type ReactNode, use, useCallback, useMemo } from 'react';
import { type ImageProps, MarkdownFile, WithheldImage } from '../../transcript/Markdown.tsx';
import { pictureBeside, type ShownFile } from './neighbours.ts';
import { useMade } from './useMade.ts';

const FindPicture = createContext<(address: string) => Promise<string | null>>(async () => null);

function LocalImage({ src = '', alt }: ImageProps): ReactNode {
  const find = use(FindPicture);
  const source = useMade(useCallback(() => find(src), [find, src]));
  if (source === null) return <WithheldImage src={src} alt={alt} />;
  return source && <img src={source} alt={alt} className="max-w-full bg-white" />;
}

interface ProseProps {
  file: ShownFile;
  text: string;
  /** In Base64, for a file that holds its own. */
  pictures?: Record<string, string>;
}

/** Markdown, with the pictures that are in the file or beside it. */
export function Prose({ file, text, pictures }: ProseProps): ReactNode {
  const find = useMemo(
    () => async (address: string) => {
      const held = pictures?.[decodeURIComponent(address)];
      // The browser goes by a bitmap's content, whatever type it is given.
      return held
        ? `data:image/${address.endsWith('.svg') ? 'svg+xml' : 'png'};base64,${held}`
        : pictureBeside(file, address);
    },
    [file, pictures],
  );
  return (
    <FindPicture value={find}>
      <MarkdownFile text={text} Image={LocalImage} />
    </FindPicture>
  );
}
