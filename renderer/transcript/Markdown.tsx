// Markdown that a model wrote. HTML in it stays text, and nothing in it is fetched.
import { ImageOff } from 'lucide-react';
import { type ComponentType, memo, type ReactNode, useMemo } from 'react';
import ReactMarkdown, { type Components, defaultUrlTransform, type Options } from 'react-markdown';
import remarkCjkFriendly from 'remark-cjk-friendly';
import remarkGfm from 'remark-gfm';
import { Gradually } from '../ui/Gradually.tsx';
import { blocksOf, partsOf } from './blocks.ts';
import { CodeBlock } from './CodeBlock.tsx';
import { Link } from './Link.tsx';
import './markdown.css';
import { t } from './strings.ts';

export interface ImageProps {
  src?: string;
  alt?: string;
}

/** Loading an image would send whatever its address holds to a stranger's server, with no click. */
export const WithheldImage = ({ src, alt }: ImageProps): ReactNode => (
  <span className="inline-flex items-center gap-1.5 rounded-md border px-2 align-middle text-xs text-dim">
    <ImageOff />
    <Link href={src}>{alt ? `${t('imageWithheld')}: ${alt}` : t('imageWithheld')}</Link>
  </span>
);

const components: Components = {
  a: Link,
  input: ({ checked }) => (
    <input type="checkbox" checked={checked} disabled aria-label={t(checked ? 'done' : 'notDone')} />
  ),
  table: ({ children }) => (
    <div tabIndex={0} className="overflow-x-auto">
      <table>{children}</table>
    </div>
  ),
  pre({ node }) {
    const [code] = node?.children ?? [];
    if (code?.type !== 'element') return null;
    const [text] = code.children;
    return (
      <CodeBlock
        code={text?.type === 'text' ? text.value.replace(/\n$/, '') : ''}
        language={String(code.properties.className ?? '').replace('language-', '')}
      />
    );
  },
};

// A single tilde means "about" far more often than a strike.
const plugins: Options['remarkPlugins'] = [[remarkGfm, { singleTilde: false }], remarkCjkFriendly];

/** `Link` follows only the addresses that are safe, and shows the rest as text. */
const urlTransform: Options['urlTransform'] = (url, key) => (key === 'href' ? url : defaultUrlTransform(url));

const Blocks = memo(
  ({ text, Image = WithheldImage }: { text: string; Image?: ComponentType<ImageProps> }) => (
    <ReactMarkdown
      remarkPlugins={plugins}
      urlTransform={urlTransform}
      components={{ ...components, img: Image }}
    >
      {text}
    </ReactMarkdown>
  ),
);

/** A file's Markdown, whose images `Image` finds. */
export function MarkdownFile({ text, Image }: { text: string; Image: ComponentType<ImageProps> }): ReactNode {
  const parts = useMemo(() => partsOf(text), [text]);
  return (
    <div className="markdown">
      <Gradually step={1}>
        {parts.map((part, position) => (
          <Blocks key={position} text={part} Image={Image} />
        ))}
      </Gradually>
    </div>
  );
}

/** While `streaming`, the text is rendered block by block, so that a delta costs only its own block. */
export function Markdown({ text, streaming }: { text: string; streaming?: boolean }): ReactNode {
  const parts = streaming ? blocksOf(text).map(({ raw }) => raw) : [text];
  return (
    <div className="markdown">
      {parts.map((part, position) => (
        <Blocks key={position} text={part} />
      ))}
    </div>
  );
}
