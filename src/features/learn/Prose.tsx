import { Copy, Play } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import Markdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { enterLine } from '../../state/console';
import { toast, toastError } from '../../state/notices';
import { showTab, useView } from '../../state/view';
import { IconButton } from '../../ui/Button';
import { Code } from './Code';
import styles from './Prose.module.css';

async function enterLines(text: string): Promise<void> {
  // A load is best watched on the calendar, so the console does not push that aside.
  const { bottomTab, previewView } = useView.getState();
  if (bottomTab !== 'preview' || previewView !== 'calendar') showTab('console');
  // An indented line continues the one before it.
  for (const line of text.replace(/\n +/g, ' ').split('\n')) {
    if (line.trim() && (await enterLine(line)).errors?.length) return showTab('console');
  }
}

function CodeBlock({ text, isCommand }: { text: string; isCommand: boolean }): ReactNode {
  const copy = (): Promise<void> => navigator.clipboard.writeText(`${text}\n`).then(() => toast('Copied.'), toastError);
  return (
    <div className={styles.block} data-command={isCommand}>
      <pre>
        {text.split('\n').map((line, index) => (
          <span key={index}>{`${line}\n`}</span>
        ))}
      </pre>
      {isCommand ? (
        <IconButton size="small" icon={Play} label="Enter in the console" onClick={() => enterLines(text)} />
      ) : (
        <IconButton size="small" icon={Copy} label="Copy" onClick={copy} />
      )}
    </div>
  );
}

const COMPONENTS: Components = {
  pre({ node }) {
    const [code] = node?.children ?? [];
    if (code?.type !== 'element' || code.children[0]?.type !== 'text') return null;
    return (
      <CodeBlock
        text={code.children[0].value.trimEnd()}
        isCommand={String(code.properties.className) === 'language-console'}
      />
    );
  },
  code: ({ children }) => <Code>{children}</Code>,
  a: ({ href, children }) =>
    href ? (
      <a href={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    ) : (
      children
    ),
  // An image would tell its server that the lesson is being read.
  img: ({ alt }) => alt,
  h1: 'h3',
  h2: 'h3',
};

/** A chapter's Markdown. Raw HTML is left out, and so are links that are not to the web. */
export const Prose = memo(function Prose({ text }: { text: string }): ReactNode {
  return (
    <div className={styles.prose}>
      <Markdown skipHtml remarkPlugins={[remarkGfm]} components={COMPONENTS}>
        {text}
      </Markdown>
    </div>
  );
});
